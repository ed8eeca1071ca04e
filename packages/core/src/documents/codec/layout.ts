import type { Handoff, Role } from "../../model/index.js";
import type { Metadata } from "./metadata.js";

/** How a slot is introduced: `## heading` or `**label:**`. */
interface Named {
  heading?: string;
  label?: string;
}

/** The place of a role's sections. Without a heading or a label, they keep their own headings. */
export interface RoleSlot extends Named {
  holds: Role;
  /** Written when the handoff has no such section. Without it, the slot is then left out. */
  filler?: string;
  /** Other texts that mean "nothing" here, such as `none`. */
  blanks?: readonly string[];
  /** The slot's name means something that the role's usual name does not, so neither stands for the other. */
  literal?: boolean;
  /** Adds what the format demands of this slot's text, and removes it again. */
  markup?: { add(text: string): string; remove(text: string): string };
}

/**
 * The place of the title, the summary or the focus, which is written word for word.
 * Give the title a slot with filler: it is how the codec knows its own documents.
 */
export interface TextSlot extends Named {
  holds: "title" | "summary" | "focus";
  filler?: string;
}

/** A line of the form `Label: value` that the format demands. */
export interface Field {
  label: string;
  /** Written when there is no value, and dropped on reading. */
  filler: string;
  write(handoff: Handoff): string | undefined;
  /** Undefined when the value is not understood. The line is then kept as text. */
  read(value: string): Metadata | undefined;
}

/** A list of fields under a heading or, without one, the lines that open the document. */
export interface FieldSlot {
  holds: "fields";
  heading?: string;
  fields: readonly Field[];
}

/** The place of the metadata that nothing else carries. Every layout needs one. */
export interface DetailsSlot {
  holds: "details";
}

/** One row of a format's table. Slots are written in the table's order. */
export type Slot = RoleSlot | TextSlot | FieldSlot | DetailsSlot;

/** A Markdown format. */
export interface MarkdownLayout {
  /** The format's fixed first heading. */
  banner: string;
  /** Roles that have no slot go before the details. */
  slots: readonly Slot[];
  /** Set when the format's own tool takes `## ` for a heading even inside a code fence. */
  headingsInCode?: boolean;
}

/** One text field of a record. */
export interface RecordPart {
  /** The role of text that opens the field without a label. */
  opensWith: Role;
  /** The heading that such text gets when somebody else wrote it. */
  heading: string;
  slots: readonly Slot[];
  /** Written when the field would be empty. */
  filler?: string;
}

/**
 * Writes and reads a document without loss. `carried` is the metadata that the adapter keeps elsewhere,
 * such as in frontmatter, exactly as it reads that back. Only what differs is written in the details.
 */
export interface Codec<Document> {
  render(handoff: Handoff, carried?: Metadata): Document;
  parse(document: Document, carried?: Metadata): Handoff;
  /** Whether the document looks written by this codec, and not by the format's own tool or a person. */
  wrote(document: Document): boolean;
}
