import type { Role } from "../../../model/index.js";

/** What a heading can mean. Finer than a role, because the reader treats these differently. */
export type Meaning =
  | Role
  /** Says what the work is about without stating a goal, so the title may still supply one. */
  | "background"
  /** Put off on purpose, so never the source of a next action. */
  | "deferred"
  /** How to get going again, or what one might do, which does not name the next step. */
  | "resuming"
  /** Open work that was in hand. */
  | "underway"
  /** Where things stand, which claims neither done nor open. */
  | "state"
  /** Notes, which say what the work is when they open a document. */
  | "context"
  /** "For the next agent": a next action, unless the heading says what it holds. */
  | "audience"
  /** Inverts the term that follows it. */
  | "negation";

/** Labels and keys whose value has a field in the model. */
export type Fact =
  | "title"
  | "summary"
  | "keywords"
  | "focus"
  | "language"
  | "status"
  | "date"
  | "branch"
  | "head"
  | "rootCommit"
  | "cwd"
  | "root"
  | "repository";

/**
 * One language's terms, separated by commas. Letter case, accents and punctuation are ignored.
 * A term is found anywhere in a heading; one that starts with `=` must be a whole part of it.
 */
export interface Vocabulary {
  headings: Partial<Record<Meaning, string>>;
  /** Whole labels, the most telling first. */
  facts: Partial<Record<Fact, string>>;
  /** Names for the document itself. */
  handoff: string;
  /** Other words of a title that say nothing about the work. */
  boilerplate: string;
  /** How a question such as "What is Acme?" begins, where those words are too common for a heading term. */
  definitionOpeners?: string;
  /** How a sentence that states the goal begins. */
  goalOpeners?: string;
  /** The words for "next" itself. In a longer heading, "first" or "priority" may be about anything. */
  nextWords: string;
  /** Words that mark a section as kept for the record. */
  outdated?: string;
  /** How a sentence that gives the next action begins. */
  nextOpeners: string;
  /** Ways to write that a section is empty. */
  nothing: string;
  /** Words that mark a sentence as a prohibition. */
  prohibitions: string;
  /** Words of which a next action that names nothing is made. */
  vague: string;
}
