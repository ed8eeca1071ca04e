// Stored handoffs hold these phrases, and later hops recognise their parts by them.
// Never reword or remove one: add a new entry, and go on reading the old.

export const phrases = Object.freeze({
  /** In the opening text of every capture. It outlasts a conversion that loses `source`. */
  captured: "Captured from its transcript, without a model.",

  userHeading: "What the user said (later overrides earlier)",
  openingRequest: "Opening request",
  latestRequest: "Latest request",
  /** Leads a short reply. Any other lead is of a decision that the host asked for. */
  reply: "After the agent's",
  /** Leads words that the user added to a call of Baton's skill, which are no request. */
  toBaton: "While asking for a handoff",
  oneEarlierTurn: "is from an earlier session.",
  earlierTurns: "are from earlier sessions.",

  stepsHeading: "Last steps, in order",
  /** Ends a step that must not be taken twice. */
  outsideTree: " [outside the tree]",
  inUseHeading: "In use",
  planHeading: "Decision: the plan that the user approved",
  proposedPlanHeading: "The agent's plan (not approved, as far as the transcript shows)",
  begunPlanHeading: "The agent's plan (work on it has begun)",
  openTasksHeading: "Open tasks",
  staleTasksHeading: "Open tasks (not updated for several turns)",
  overtakenTasksHeading: "Open tasks (as last listed: later steps may have done some)",
  doneTasksHeading: "Tasks that the agent marked done",
  deadEndsHeading: "Dead ends and reverts, in the agent's words",
  lastMessageHeading: "The agent's last message",
  answeredHeading: "The agent's last report before the latest request",
  earlierReportHeading: "An earlier report of the agent's",
  remarksHeading: "Earlier, the agent said (oldest first; may be out of date)",
  summaryHeading: "The agent's summary at the last compaction (may be out of date)",

  gitHeading: "Git has stopped",
  failingHeading: "Failing",
  failedEarlierHeading: "Failing when last run",
  unprovenHeading: "Not verified",
  otherCommandsHeading: "Other commands",
  /** Starts the line of a failure that is true only of its own session. */
  sinceThen: "Since then:",

  instructionFiles: "Instruction files that applied",
  filesRead: "Files read",
  reverted: "reverted",
  createdThenDeleted: "Created, then deleted",
  modifiedLater: "Modified after the session's last record",
  notThisSession: "Also uncommitted, with no sign that this session changed it",

  cutToFit: "Cut to fit",
  cutHeading: "Left out",
  /** Stands for the id, which is not known until the handoff is stored. */
  ownId: "<this handoff>",
  recallHint: "`baton recall <this handoff> KEYWORDS` finds it in the transcript.",
  /** End the headings of sections that come from a parent, and from the agent's own draft. */
  inheritedSuffix: " (from earlier sessions)",
  draftSuffix: " (from the earlier checkpoint)",
});
