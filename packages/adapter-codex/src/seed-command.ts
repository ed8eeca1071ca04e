/** The shell command that ends a seeded thread's turn. It is Baton's, and no step of the session's work. */
export const seedCommand = "echo Baton has loaded the handoff";
