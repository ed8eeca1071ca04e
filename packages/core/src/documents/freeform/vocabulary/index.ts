import { de } from "./de.js";
import { en } from "./en.js";
import { es } from "./es.js";
import { fr } from "./fr.js";
import { it } from "./it.js";
import { ja } from "./ja.js";
import { ko } from "./ko.js";
import { pt } from "./pt.js";
import { ru } from "./ru.js";
import type { Vocabulary } from "./terms.js";
import { zh } from "./zh.js";

export type { Fact, Meaning, Vocabulary } from "./terms.js";

/** Where two languages spell a term alike, the earlier one decides. */
export const vocabularies: readonly Vocabulary[] = [en, de, es, pt, fr, it, ru, zh, ja, ko];
