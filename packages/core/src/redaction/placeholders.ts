import { compiled } from "../system/index.js";
import { marker } from "./rule.js";

const placeholders = [
  // <your-key>, [hidden], {token}, {{ secret }}, (none)
  /^(?:<.{0,200}>|\[.{0,200}\]|\{.{0,200}\}|\([\w -]{1,40}\)\W{0,3})$|^[<[{(][a-z_ -]{0,60}$|\{\{|<%/i,
  // $TOKEN, $token, ${TOKEN}, $(command), #{token}, $env:TOKEN, %TOKEN%, %s, @token@
  /[$#]\{|\$\([a-zA-Z_<][\w./-]{0,80}(?:[ )]|$)|^\\{0,4}\$(?:[A-Z_][A-Z\d_]{0,80}|[a-zA-Z_]{1,80}\d?|\d)(?:$|[.:/[-])|^([%@])\w{1,80}\1$|^(?:%(?:\(\w{1,40}\))?[sdvq]\W?){1,4}$/,
  // Masked or shortened
  /x{6}|X{6}|\*{3}|•{3}|\.{3}|…|0{16}|^(?:[\w-]{0,20}[_-])?[xX]{3,5}(?:[_-][xX]{3,5}){0,8}$|^[\W_]{0,80}$/,
  // your_api_key_here, changeme
  /^your|[_-]your[_-]|[_ -]here$|redacted|placeholder|^(?:change|replace|insert|fill)[_ -]?(?:me|it|this|with|in)|^(?:example|dummy|sample)(?:$|[_-])/i,
];

/** Whether a value only stands for a secret: a variable, a template field, a mask or an instruction. */
export function isPlaceholder(value: string): boolean {
  if (value.includes(marker)) return true;
  // A long random value holds any short pattern by chance, and a placeholder shows itself early.
  const head = value.slice(0, 200);
  return placeholders.some((pattern) => compiled(pattern).test(head));
}
