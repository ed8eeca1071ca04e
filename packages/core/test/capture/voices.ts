/** How a user talks in one language. All of it is model-written. */
export interface Voice {
  language: string;
  opening: string;
  /** What a successor must know. None says "never" or "always". */
  facts: string[];
  /** Whole nudges, each said at most once. */
  asides: string[];
  /** A nudge is one of each. */
  acknowledgements: string[];
  prods: string[];
  /** Routine requests, with `%` for a topic. */
  chores: string[];
  topics: string[];
  /** What long turns are padded with. */
  chatter: string[];
  space: string;
}

const lines = (text: string) => text.trim().split(/\s*[|\n]\s*/);

export const voices: Voice[] = [
  {
    language: "English",
    space: " ",
    opening: "Move the billing service from the old queue to the new event bus.",
    facts: lines(`
      Amounts are stored as integer cents.
      The Oslo warehouse closes its books on the 28th.
      no TUI; global mode skips locked resources; timeout 45 s
      Customer ids keep their leading zeros.
      We ship on Node 18 until March.
      Refunds above 500 euros go through Marta's approval screen.
      The vendor folder belongs to the payments team.
      Logs leave the building, so card numbers get masked first.
      pnpm, not yarn
      Dates in exports follow ISO weeks.
      I'd rather have duplication than another base class.
      Staging shares its database with the demo environment.
      The retry ceiling is seven attempts.
      Swiss invoices round to five rappen.
      Feature flags live in LaunchDarkly, keyed by tenant.
      Commit messages are written in the imperative.
      That flaky websocket spec predates us, leave it alone.
      Legal wants deleted accounts purged within thirty days.
      The public API stays backwards compatible with v2 clients.
      Postgres advisory locks are what we settled on.
      Anything touching tax needs a second reviewer.
      Our mobile app still sends snake_case fields.
      Keep the bundle under 200 kB.
      Friday deploys are off the table.`),
    asides: lines(`
      ok | yep | sure, why not | go for it | sounds right to me | back from lunch, where were we? | hmm ok | that works
      lgtm | please proceed | sorry, go on | and then? | do the rest too | all good here | yes do that | right, next
      thanks, that was quick | I think that's fine | okay let's see | any luck? | still there? | try again | cool cool`),
    acknowledgements: lines(
      "Ok, | Good, | Looks good, | Great, | Nice, | Thanks, | Fine, | Perfect, | Alright, | That looks fine, | Makes sense,",
    ),
    prods:
      lines(`keep going. | carry on. | go ahead with the next one. | continue please. | on to the next file. | move on.
      what's next? | run the tests again. | do the next step. | keep at it and tell me when you're done. | go on with the rest.`),
    chores:
      lines(`Now have a look at the % module and tidy it up a bit. | Can you do the same for the % handler?
      Show me the diff for the % part before you move on. | Run the % tests again and tell me what you see.
      The % file is next, same treatment as before. | Could you check whether the % code still compiles?`),
    topics: lines(
      "invoice | ledger | report | session | profile | search | export | upload | audit | catalog | cart | email | admin | webhook",
    ),
    chatter:
      lines(`I went through what you did this morning and it mostly looks fine to me. | I was reading through the changes again just now.
      There is quite a lot in there so it took me a while. | Anyway, I think we are getting somewhere with this.
      I had a look at the rest too and have nothing much to add. | Sorry for the long message, I am thinking out loud here.
      It is probably fine but I wanted to write it down. | Let me know if any of that is unclear.`),
  },
  {
    language: "Chinese",
    space: "",
    opening: "把计费服务从旧的消息队列迁移到新的事件总线。",
    facts: lines(`
      金额一律以分为单位存成整数。
      深圳仓库每月二十八号结账。
      客户编号前面的零要保留。
      三月之前线上还是 Node 18。
      超过五千元的退款走财务审批页面。
      vendor 目录归支付组管。
      日志会发给第三方，卡号先打码。
      包管理用 pnpm。
      导出报表按农历节假日顺延。
      宁可重复代码，也别再加基类。
      预发环境和演示环境共用一个数据库。
      重试上限是七次。
      港币发票四舍五入到角。
      功能开关按租户区分，放在配置中心。
      提交信息用英文写。
      那个偶发失败的长连接用例是历史遗留，别管它。
      法务要求注销账号三十天内清除。
      对外接口得兼容第二版客户端。
      分布式锁最后定的是 Postgres。
      涉及税率的改动需要两个人评审。
      手机端传的字段还是下划线风格。
      打包体积控制在两百 kB 以内。
      周五不上线。
      超时时间设成四十五秒。`),
    asides:
      lines(`好 | 嗯 | 行吧 | 可以的 | 我觉得没问题 | 刚吃完饭，到哪了？ | 嗯嗯好 | 就这样 | 请继续 | 不好意思，你接着说 | 然后呢？
      剩下的也做了吧 | 我这边没问题 | 对，就这么做 | 谢谢，挺快的 | 那看看吧 | 有进展吗？ | 还在吗？ | 再试一次`),
    acknowledgements: lines(
      "好的， | 不错， | 看起来没问题， | 很好， | 可以， | 谢谢， | 行， | 收到， | 明白了， | 这样挺好， | 有道理，",
    ),
    prods: lines(
      "继续。 | 接着做吧。 | 继续做下一个。 | 请往下进行。 | 看下一个文件。 | 往下走。 | 下一步是什么？ | 再跑一遍测试。 | 做下一步。 | 做完了告诉我一声。 | 把剩下的做完。",
    ),
    chores:
      lines(`现在看一下%模块，稍微整理一下。 | %的处理逻辑也照这样改一下可以吗？ | 先把%部分的改动给我看看再往下做。
      再跑一下%的测试，告诉我结果。 | 接下来是%文件，跟之前一样处理。 | 帮我确认一下%的代码还能不能编译。`),
    topics: lines(
      "账单 | 台账 | 统计 | 会话 | 资料 | 搜索 | 下载 | 上传 | 审计 | 商品 | 购物车 | 邮件 | 后台 | 回调",
    ),
    chatter:
      lines(`我把你上午做的东西过了一遍，大体上没什么问题。 | 刚才我又把改动从头到尾读了一下。 | 内容挺多的，所以花了点时间。
      总之我觉得现在有点眉目了。 | 其他部分我也看了，没什么要补充的。 | 消息有点长，我就是想到哪说到哪。 | 应该没事，不过还是想写下来。 | 有不清楚的地方就问我。`),
  },
  {
    language: "Japanese",
    space: "",
    opening: "請求サービスを古いキューから新しいイベントバスへ移行してください。",
    facts: lines(`
      金額は円単位の整数で保存します。
      大阪倉庫の締め日は毎月二十八日です。
      顧客番号の先頭のゼロは残します。
      三月までは本番が Node 18 のままです。
      五万円を超える返金は経理の承認画面を通ります。
      vendor フォルダは決済チームの管轄です。
      ログは社外に出るので、カード番号は伏せ字にします。
      パッケージ管理は pnpm です。
      帳票の日付は和暦で表記します。
      基底クラスを増やすより重複のほうがましです。
      ステージングはデモ環境とデータベースを共有しています。
      リトライの上限は七回です。
      消費税の端数は切り捨てです。
      機能フラグはテナントごとに持ちます。
      コミットメッセージは英語で書きます。
      たまに落ちるソケットのスペックは昔からなので放置で。
      退会したアカウントは三十日以内に消去と法務から言われています。
      公開 API は第二版のクライアントと互換を保ちます。
      排他制御は Postgres に決まりました。
      税率に関わる変更はレビュアーが二人必要です。
      スマホ側はまだスネークケースで送ってきます。
      バンドルは 200 kB 以内に収めます。
      金曜のリリースはなしで。
      タイムアウトは四十五秒です。`),
    asides:
      lines(`はい | うん | いいよ | どうぞ | それで合っていると思います | 昼から戻りました、どこまででしたっけ？ | なるほど | それでいきましょう
      すみません、続きをどうぞ | それから？ | 残りもお願いします | こちらは大丈夫です | 早いですね、助かります | どうですか？ | もう一回やってみて`),
    acknowledgements: lines(
      "はい、 | いいですね、 | 問題なさそうです、 | 了解です、 | ありがとう、 | 大丈夫です、 | 完璧です、 | わかりました、 | よさそうですね、",
    ),
    prods:
      lines(`続けてください。 | そのまま進めて。 | 次をお願いします。 | 次のファイルへ進んでください。 | 先に進みましょう。 | 次は何ですか？
      もう一度テストを流してください。 | 終わったら教えてください。 | 残りを進めてください。`),
    chores:
      lines(`次は%モジュールを見て、少し整理してください。 | %のハンドラも同じようにできますか？ | 先に%の部分の差分を見せてください。
      %のテストをもう一度流して結果を教えてください。 | 次は%のファイルです、前と同じ要領で。 | %のコードがまだビルドできるか確認してもらえますか？`),
    topics: lines(
      "請求書 | 台帳 | 集計 | セッション | プロフィール | 検索 | 出力 | アップロード | 監査 | 商品 | カート | メール | 管理者 | 通知",
    ),
    chatter:
      lines(`午前中にやってもらった分を見ましたが、だいたい問題なさそうです。 | さっき変更をもう一度読み返していました。 | 量が多いので少し時間がかかりました。
      とにかく、だいぶ形になってきたと思います。 | ほかの部分も見ましたが、特に付け加えることはありません。 | 長くなってすみません、考えながら書いています。
      たぶん大丈夫ですが、一応書いておきます。 | わかりにくいところがあれば聞いてください。`),
  },
  {
    language: "German",
    space: " ",
    opening: "Stell den Abrechnungsdienst von der alten Warteschlange auf den neuen Event-Bus um.",
    facts: lines(`
      Beträge werden als ganze Cent gespeichert.
      Das Lager in Bremen schließt am 28. ab.
      Kundennummern behalten ihre führenden Nullen.
      Bis März läuft die Produktion auf Node 18.
      Erstattungen über 500 Euro gehen durch die Freigabemaske.
      Der Ordner vendor gehört dem Zahlungsteam.
      Protokolle verlassen das Haus, Kartennummern also vorher maskieren.
      pnpm statt yarn
      Exporte rechnen in Kalenderwochen.
      Lieber Duplikate als noch eine Basisklasse.
      Staging teilt sich die Datenbank mit der Demo.
      Höchstens sieben Wiederholungen.
      Schweizer Rechnungen runden auf fünf Rappen.
      Schalter liegen pro Mandant in LaunchDarkly.
      Commit-Nachrichten schreiben wir auf Englisch.
      Der wacklige Websocket-Test ist Altlast, Finger weg.
      Laut Rechtsabteilung sind gelöschte Konten nach dreißig Tagen zu tilgen.
      Die öffentliche Schnittstelle bleibt kompatibel zu v2.
      Für Sperren haben wir uns auf Postgres geeinigt.
      Alles mit Umsatzsteuer braucht ein zweites Augenpaar.
      Die App schickt weiterhin Felder in snake_case.
      Das Bundle bleibt unter 200 kB.
      Freitags wird nicht ausgerollt.
      Das Zeitlimit beträgt 45 Sekunden.`),
    asides:
      lines(`ok | jo | klar, warum nicht | nur zu | klingt für mich richtig | bin zurück, wo waren wir? | hm ok | das passt so | bitte fortfahren
      sorry, mach weiter | und dann? | den Rest auch noch | hier ist alles gut | ja, mach das | danke, das ging schnell | mal sehen | noch da? | versuch es nochmal`),
    acknowledgements: lines(
      "Ok, | Gut, | Sieht gut aus, | Super, | Schön, | Danke, | Passt, | Perfekt, | Alles klar, | Das ist in Ordnung, | Ergibt Sinn,",
    ),
    prods:
      lines(`mach weiter. | weiter so. | nimm dir das nächste vor. | bitte weitermachen. | auf zur nächsten Datei. | was kommt jetzt?
      lass die Tests nochmal laufen. | mach den nächsten Schritt. | sag Bescheid, wenn du fertig bist. | mach mit dem Rest weiter.`),
    chores:
      lines(`Schau dir jetzt das Modul % an und räum ein bisschen auf. | Kannst du das auch für den Handler % machen?
      Zeig mir erst den Diff für den Teil %. | Lass die Tests für % nochmal laufen und sag mir, was du siehst.
      Als Nächstes die Datei %, genau wie vorhin. | Prüfst du bitte, ob der Code für % noch baut?`),
    topics: lines(
      "Beleg | Hauptbuch | Bericht | Sitzung | Profil | Suche | Ausgabe | Upload | Revision | Katalog | Warenkorb | Mail | Verwaltung | Webhook",
    ),
    chatter:
      lines(`Ich bin durchgegangen, was du heute früh gemacht hast, und es sieht soweit gut aus. | Ich habe die Änderungen gerade nochmal gelesen.
      Da steckt einiges drin, deshalb hat es gedauert. | Jedenfalls glaube ich, dass wir vorankommen. | Den Rest habe ich auch angeschaut und nicht viel zu ergänzen.
      Sorry für die lange Nachricht, ich denke nur laut. | Ist wohl in Ordnung, aber ich wollte es aufschreiben. | Sag Bescheid, wenn etwas unklar ist.`),
  },
  {
    language: "Spanish",
    space: " ",
    opening: "Pasa el servicio de facturación de la cola antigua al nuevo bus de eventos.",
    facts: lines(`
      Los importes se guardan en céntimos enteros.
      El almacén de Vigo cierra cuentas el día 28.
      Los códigos de cliente conservan sus ceros iniciales.
      Hasta marzo producción sigue en Node 18.
      Las devoluciones de más de 500 euros pasan por la pantalla de aprobación.
      La carpeta vendor es del equipo de pagos.
      Los registros salen de la empresa, así que las tarjetas van enmascaradas.
      pnpm en vez de yarn
      Las exportaciones cuentan semanas ISO.
      Prefiero duplicar antes que otra clase base.
      Preproducción comparte base de datos con la demo.
      El tope de reintentos es siete.
      En Canarias se aplica IGIC en lugar de IVA.
      Los interruptores viven en LaunchDarkly, por inquilino.
      Los mensajes de commit van en inglés.
      Esa prueba inestable de websockets es heredada, déjala.
      Jurídico pide purgar las bajas en treinta días.
      La API pública sigue siendo compatible con v2.
      Para los bloqueos nos quedamos con Postgres.
      Lo que toque impuestos lleva un segundo revisor.
      La app móvil aún manda campos en snake_case.
      El paquete final, por debajo de 200 kB.
      Los viernes no se despliega.
      El plazo de espera son 45 segundos.`),
    asides:
      lines(`ok | sí | claro, por qué no | adelante | me parece bien | ya he vuelto, ¿por dónde íbamos? | mm vale | así está bien | procede por favor
      perdona, sigue | ¿y luego? | haz el resto también | por aquí todo bien | sí, haz eso | gracias, qué rápido | a ver | ¿sigues ahí? | prueba otra vez`),
    acknowledgements: lines(
      "Vale, | Bien, | Tiene buena pinta, | Genial, | Estupendo, | Gracias, | De acuerdo, | Perfecto, | Muy bien, | Eso está bien, | Tiene sentido,",
    ),
    prods:
      lines(`sigue. | continúa. | ve con el siguiente. | continúa por favor. | al siguiente archivo. | ¿qué toca ahora? | lanza las pruebas otra vez.
      haz el siguiente paso. | avísame cuando termines. | sigue con el resto.`),
    chores:
      lines(`Ahora mira el módulo de % y ordénalo un poco. | ¿Puedes hacer lo mismo con el manejador de %? | Enséñame el diff de la parte de % antes de seguir.
      Lanza otra vez las pruebas de % y dime qué ves. | Ahora toca el archivo de %, igual que antes. | ¿Compruebas si el código de % todavía compila?`),
    topics: lines(
      "recibos | libro | informes | sesión | perfil | búsqueda | descargas | subidas | auditoría | catálogo | carrito | correo | gestión | avisos",
    ),
    chatter:
      lines(`He repasado lo que hiciste esta mañana y en general lo veo bien. | Acabo de leer los cambios otra vez. | Hay bastante cosa, así que me ha llevado un rato.
      En fin, creo que vamos avanzando con esto. | También he mirado el resto y no tengo mucho que añadir. | Perdona el mensaje tan largo, estoy pensando en voz alta.
      Seguramente está bien, pero quería dejarlo escrito. | Avísame si algo no queda claro.`),
  },
];
