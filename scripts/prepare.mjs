// npm runs this when it installs Baton from a clone or a git URL, which carry no build output.
const { npm_config_global: global, npm_config_install_links: installLinks } = process.env;

// Without that flag npm links the command to a temporary clone, deletes the clone and reports success.
const isTemporaryClone = import.meta.url.includes("git-clone");
if (global === "true" && installLinks !== "true" && isTemporaryClone) {
  process.stderr.write("To install Baton from git, add a flag: npm install -g --install-links URL\n");
  process.exit(1);
}

// The build's own package manager must not inherit `-g`.
delete process.env.npm_config_global;
await import("./setup.mjs");
