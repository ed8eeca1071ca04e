import type { Role, Section } from "../../model/index.js";
import { readLabel, splitAtCapitals, splitAtLabels } from "./labels.js";
import { joinLines } from "./lines.js";
import { findMarkers, type Marker } from "./markers.js";
import { type Sense, senseOf } from "./meaning.js";
import { namesHandoff } from "./words.js";

export interface LooseBody {
  title?: string;
  sections: Section[];
}

/** A marker that opens a section. */
interface Start extends Marker {
  role: Role;
}

interface Parent {
  level: number;
  sense: Sense | undefined;
}

function findTitle(markers: readonly Marker[]): Marker | undefined {
  const [first, ...others] = markers;
  if (!first || first.level === 0) return undefined;
  const sense = senseOf(first.text);
  if (sense?.exact && sense.role !== "other") return undefined;
  const standsAlone = others.every(({ level }) => level === 0 || level > first.level);
  const isNamed = namesHandoff(first.text);
  if (first.level === 1)
    return standsAlone || isNamed || !sense || sense.role === "other" ? first : undefined;
  return isNamed && (standsAlone || !sense) ? first : undefined;
}

/** Whether a subheading opens a section of its own, or only divides its parent's text. */
function standsApart(own: Sense | undefined, { level, sense }: Parent): boolean {
  const parent = sense?.meaning ?? "other";
  const isContainer = (sense?.role ?? "other") === "other" || parent === "background";
  if (isContainer && level === 1) return true;
  if (!own || parent === "user") return false;
  if (own.role === (sense?.role ?? "other"))
    return own.meaning === own.role && parent !== own.role && own.role !== "other";
  if (own.role === "next" && (own.meaning === "next" || isContainer)) return true;
  if (own.role === "goal") return isContainer && own.exact && own.meaning === "goal";
  if (parent === "state") return true;
  if (isContainer) return own.exact;
  // "Progress" often holds what is not done as well.
  if (parent === "done") return own.role === "remaining" || (own.exact && own.role === "open");
  return own.exact && own.role === "constraints";
}

function findStarts(markers: readonly Marker[]): Start[] {
  const starts: Start[] = [];
  const parents: Parent[] = [];
  for (const marker of markers) {
    const depth = parents.length;
    while ((parents.at(-1)?.level ?? -1) >= marker.level) parents.pop();
    const parent = parents.at(-1);
    const sense = senseOf(marker.text);
    if (!parent || standsApart(sense, parent)) {
      starts.push({ ...marker, role: sense?.role ?? "other" });
      if (marker.text !== "") parents.push({ level: marker.level, sense });
    } else if (parents.length < depth) {
      // A section that stood apart has ended, and its parent goes on.
      starts.push({ ...marker, role: (sense ?? parent.sense)?.role ?? "other" });
    }
  }
  return starts;
}

/** "## Next: run the tests" with nothing under it holds its text in its heading. */
function toSection(role: Role, heading: string, text: string): Section {
  const label = text === "" && role !== "other" ? readLabel(heading) : undefined;
  return label?.rest && senseOf(label.name)?.role === role
    ? { role, heading: label.name, text: label.rest }
    : { role, heading, text };
}

/** Divides Markdown without frontmatter into sections, at headings, tags and labels. No text is dropped. */
export function readLooseBody(markdown: string): LooseBody {
  const { lines, markers } = findMarkers(markdown.replace(/\r\n?/g, "\n"));
  const title = findTitle(markers);
  const starts = findStarts(title ? markers.slice(1) : markers);
  const opening = lines.slice(0, starts[0]?.line);
  if (title) opening.splice(title.line, title.end - title.line);
  const sections = starts.flatMap(({ role, text: heading, end }, index) => {
    const text = joinLines(lines.slice(end, starts[index + 1]?.line));
    return heading === "" ? splitAtLabels(text) : splitAtCapitals(toSection(role, heading, text));
  });
  return {
    ...(title && { title: title.text }),
    sections: [...splitAtLabels(joinLines(opening)), ...sections],
  };
}
