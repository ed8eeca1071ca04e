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
  oneEarlierTurn: "is from an earlier session.",
  earlierTurns: "are from earlier sessions.",

  unprovenHeading: "Not verified",
  otherCommandsHeading: "Other commands",
  /** Starts the line of a failure that is true only of its own session. */
  sinceThen: "Since then:",

  filesRead: "Files read",
  reverted: "reverted",
  createdThenDeleted: "Created, then deleted",
  modifiedLater: "Modified after the session's last record",
  notThisSession: "Also uncommitted, with no sign that this session changed it",

  cutHeading: "Left out",
  /** Stands for the id, which is not known until the handoff is stored. */
  ownId: "<this handoff>",
  /** End the headings of sections that come from a parent, and from the agent's own draft. */
  inheritedSuffix: " (from earlier sessions)",
  draftSuffix: " (from the earlier checkpoint)",
});
