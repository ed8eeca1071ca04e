import type { Vocabulary } from "./terms.js";

export const fr: Vocabulary = {
  headings: {
    goal: "objectif, objectifs, =but, =le but, but du, but de, =tâche, tâche en cours, tâche actuelle, =demande, demande initiale",
    // Without its accents, "résumé" alone is the English "resume".
    background: `résumé exécutif, résumé du, résumé de, en bref, vue densemble, aperçu, présentation, synthèse,
      contexte du projet, =projet, =le projet, =sujet, =périmètre`,
    user: "=ce que lutilisateur a dit",
    acceptance: "dacceptation, critères de réussite, critères de succès",
    constraints:
      "contraintes, règles, ne pas, à éviter, interdit, interdits, interdictions, consignes, hors périmètre",
    done: `fait, faits, faites, terminé, terminés, terminées, réalisé, réalisés, réalisées, réalisations, accompli, livré,
      effectué, effectués, effectuées, résolu, résolus, problèmes résolus, corrigés, qui fonctionne, qui marche,
      changements, modifications, avancement`,
    verified: "vérifié, vérifiés",
    open: `problèmes, problème actuel, blocages, bloquants, bloqué, cassé, connus, risques, limites, ouverts, en suspens,
      en cours, ne fonctionne pas, ne marche pas, dette technique`,
    failed:
      "échecs, échoué, échouées, essayé, tenté, tentatives, abandonnées, écartées, impasses, pas fonctionné, pas marché",
    decisions: "décisions, choix, arbitrages",
    files: "fichiers",
    references: "liens, ressources",
    next: `prochaine, prochaines, prochain, prochains, étape suivante, étapes suivantes, reprendre, reprise, la suite, =suite,
      =ensuite, pour continuer, en premier, première action, par où commencer, action immédiate, actions immédiates,
      =priorités, ordre recommandé`,
    remaining: "reste, restant, restants, restante, restantes, à faire, en attente, non commencé",
    deferred: "plus tard, reporté, futures, feuille de route",
    questions: "questions ouvertes, à trancher, à décider, décisions en attente, décisions à prendre",
    checks: "vérifications, vérifier, tester",
    state: "état, létat, statut, où on en est, où en est",
    other: "remarques, contexte, pièges, leçons, enseignements, dattention",
    audience: "pour la prochaine, pour le prochain",
    negation: "pas, non",
  },
  facts: {
    date: "dernière mise à jour, mis à jour",
    branch: "branche, branche actuelle",
    head: "dernier commit",
    cwd: "répertoire de travail",
    repository: "dépôt",
  },
  handoff: "passation",
  boilerplate: "transmission, relais, reprise, projet, du",
  nextOpeners: "la prochaine étape, prochaine étape, commencer par, reprendre par, il reste à",
  nothing: "aucun, aucune, rien, néant, ras",
  prohibitions: "ne pas, jamais, éviter, interdit",
  vague: "continuer, poursuivre, finir, terminer, le, les, travail, reste, tâches",
};
