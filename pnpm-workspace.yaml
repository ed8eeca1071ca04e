packages:
  - packages/*
  - apps/*
  - tests/*
  - bench

catalog:
  "@modelcontextprotocol/sdk": ^1.32.3
  fast-check: ^4.3.0
  zod: 4.6.7

engineStrict: true
ignoredBuiltDependencies:
  - esbuild
