packages:
  - packages/*
  - apps/*
  - tests/*
  - bench

catalog:
  "@modelcontextprotocol/sdk": ^1.32.3
  zod: 4.6.7

engineStrict: true
ignoredBuiltDependencies:
  - esbuild
