/**
 * In a prompt, `$name` runs that skill and `[@name](…)` calls up a plugin or an app, even inside a
 * code fence or after a backslash. Their full-width twins stay text.
 */
export function defuseMentions(text: string): string {
  return text.replace(/\$(?=[\w:-])/g, "＄").replace(/\[@/g, "[＠");
}
