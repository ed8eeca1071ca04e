import { describe, expect, it } from "vitest";
import { roleOfHeading } from "../src/documents/freeform/index.js";
import { roles, usualHeadings } from "../src/model/index.js";

const headings = {
  goal: `Task(s) | Objective | Current Task | Scope | 本次工作的目标 | 项目背景 | プロジェクトの目的 | プロジェクト概要 |
    뭐 하는 프로그램 | Ausgangslage | Qué es y qué tiene que hacer | Resumo executivo | Résumé | Obiettivo | Цель |
    Was ist Acme? | What is Acme? | Acme とは | Problem Summary`,
  done: `Recent changes | Completed this session | Last action | What landed | What Was Done | What this session did |
    Just shipped (do not redo) | Progress | 本次已经完成的事情 | 已完成的补丁 | 重要な最近の変更 | 최근 작업 | 해결된 이슈 |
    Was schon steht | O que foi feito nesta sessao | Ce qui FONCTIONNE | Summary of changes`,
  next: `Action Items & Next Steps | How to resume | Next | Next Task | Next Step — Do This First | Best next action |
    First Actions for the Next Lead | Unfinished / next steps (ordered) | Phase 4 (next) | For the next agent |
    建议新的大模型接手后优先做的事情 | 待做事项 | 次のステップ | 現状と次の一手 | 次にやる予定の機能 | 다음 단계 | 다음단계 |
    다음 담당자용 체크리스트 | Was als Erstes zu tun ist | Nächste Schritte | Retomar na proxima sessao |
    Ordem sugerida de execução | Reprendre | Próximos pasos | Prossimi passi | Следующие шаги |
    Do these first | To pick this up: manual steps | Debugging Steps to Try`,
  remaining: `What is left? | What is MISSING | What is left | Remaining (after next step) | Deferred Work | Not done and not started | What is NOT done |
    残存課題 | 今後の開発方針 | 未完了 | 还没完成 | 미완료 | Offen, nicht begonnen | Noch nicht erledigt | Ce qui n'est pas fait`,
  decisions: `Key Decisions | What the brainstorm settled | Decisions worth not relitigating | Decisions & constraints |
    重要な技術的決定 | Decisões tomadas`,
  failed: `Failures and discarded approaches | What was tried and did NOT resolve it | What didn't work |
    지금까지 시도했으나 실패한 방법 | Por qué se abandona… | Alternativas evaluadas y descartadas`,
  constraints: `Do NOT Do | Do not redo | Don’t | Operating Rules | Non-goals | What not to do | 制約事項 |
    Errores que no hay que repetir`,
  open: `Open threads | Unverified and open | Carried not closed | Current Caveats | Not verified | 현재 겪고 있는 문제 |
    当前仍然存在的问题 / 未完成项 | 알려진 이슈 | Live-Test offen | Ce qui est CASSÉ`,
  questions: "Open Questions | Decisions waiting for the user | Not decided | Perguntas em aberto",
  files:
    "Files Modified | Artifacts | Hot files | Where things live | 推荐接手时先检查的文件 | 主要ファイル | 수정된 파일",
  checks:
    "Verification Checklist | Test Status | Destination sentinel | 已完成的验证 | 测试状态 | 검증 | Como rodar / testar",
  other: `Notes for Next Task | Current state | Learnings | Next.js upgrade | Task 3: the parser | 注意すべき落とし穴 |
    자주 사고나는 지점 | État actuel | Appendix: user messages | Fixed parameters | constructor | 🎉 | 12`,
};

const cases = Object.entries(headings).flatMap(([role, list]) =>
  list.split("|").map((heading) => [heading.trim(), role]),
);

describe("roleOfHeading", () => {
  it.each(cases)("reads %s as %s, however it is typed", (heading = "", role) => {
    const forms = [
      heading,
      heading.toUpperCase(),
      heading.normalize("NFD"),
      `2.1 ${heading}:`,
      `🚀 **${heading}**`,
      `IV. ${heading}`,
    ];
    expect(forms.map(roleOfHeading)).toEqual(forms.map(() => role));
  });

  it.each(roles)("knows the usual heading of %s", (role) => {
    expect(roleOfHeading(usualHeadings[role])).toBe(role);
  });
});
