/**
 * Whole sessions, one turn a line, in which no turn repeats another. All of it is model-written.
 * `«…»` marks what a successor must know, and `LOG` stands for a pasted log.
 */
export const conversations: Readonly<Record<string, string>> = {
  English: `
    We're rebuilding the appointment booking flow for the clinic app. Start from the calendar component and work outwards.
    what does the current slot picker even do when two people click at once?
    huh, that's worse than I thought. ok fix that first
    «the Leeds branch is shut on Wednesdays»
    can you show me what the diff looks like so far
    I get this when I open the page LOG
    still blank after a hard refresh, tried incognito too
    there it is. bit ugly but it renders
    make the selected day stand out more, I can barely see it
    I was on a call with reception for an hour, they had lots of opinions, most of it about the printer. One useful bit: «a first visit takes two consecutive slots». Anyway where did we get to with the picker?
    why is there a useEffect inside that loop?
    fair enough, leave it then
    «patients under 16 book through a guardian's account»
    run it again, I restarted postgres
    commit what you have
    now the confirmation screen
    the spinner jumps around when the text loads
    nope, «reminders go out by SMS, email was dropped last spring»
    is that library still maintained? last release looks ancient
    ok swap it out if it's a small job
    CI is red LOG «The runner has 2 GB of memory and we can't get a bigger one.»
    did that fix it or did it just get lucky?
    push it and let's see what happens
    green! on to cancellations
    «cancelling inside 24 hours costs £15»
    what happens to the slot afterwards, does it reopen straight away?
    good, that's what I hoped
    the modal closes when I click the scrollbar, super annoying
    Sorry, got pulled into something else. I skimmed the cancellation code on my phone and it reads fine, although the naming is a bit all over the place. «Dr Okafor's calendar is synced from Outlook, so we treat it as read-only.» I'll look properly tonight.
    rename those two helpers to something a human would understand
    hm, I preferred the first name actually
    «times are shown in the clinic's zone rather than the browser's»
    write a test for the clock change in October
    that test takes forever, what is it waiting on?
    much quicker, thanks
    «we're staying on React 17 for this release»
    squash the last three commits, they're noise
    let's do the waiting list next
    explain the ordering logic to me like I haven't read it
    right, so «staff bookings jump the queue, everyone else is first come first served»
    the count in the badge is off by one
    another crash, this time on submit LOG
    I think that one was my fault, I had a stale .env
    «NHS numbers stay out of the URL and out of analytics»
    grep for anywhere else we build links like that
    only two places? I expected more
    tidy the imports while you're in there
    «the kiosk in the lobby is an iPad on iOS 14»
    how big is the bundle now compared with this morning?
    acceptable. what's left on your list?
    skip the animation, nobody will miss it
    Had lunch with Priya from the practice and she walked me through how they do it on paper today, which was eye-opening, there's a literal shoebox. «Home visits are booked by phone only», so that's one less screen. She also says hello.
    delete the dead route then
    «error messages are written for a reading age of nine»
    that wording is still too stiff, have another go
    better. the button label too please
    «Tom owns the payments folder, send him a note instead of editing it»
    draft that note for me, two lines is plenty
    rebase on main, someone merged a lint change
    conflicts? take theirs for the lockfile
    «the audit table is append-only»
    where do we write to it at the moment?
    add the reschedule event as well
    «seed data uses made-up names from the Dickens list»
    the screenshot in the readme is out of date now
    «go-live is 3 March, and the freeze starts a week before»
    open a draft PR so I can look on the train
    the preview deploy 404s LOG
    works now. one thing I noticed is that «Welsh translations ship at the same time as English»
    pull the strings out into the locale file
    ok carry on with the reschedule screen`,
  French: `
    On refait l'export comptable de la boutique, en partant du script actuel qui plante un mois sur deux.
    commence par m'expliquer ce qu'il fait, je ne l'ai pas écrit
    d'accord, et pourquoi il relit tout le fichier à chaque ligne ?
    «le cabinet attend du point-virgule comme séparateur»
    vas-y, découpe-le en fonctions
    voilà ce que j'obtiens chez moi LOG
    ah non pardon, mauvaise branche
    ça tourne, mais c'est lent
    «l'exercice commence le 1er juillet»
    montre-moi les dix premières lignes du résultat
    les accents sont cassés dans la troisième colonne
    J'ai eu la comptable au téléphone, elle était de bonne humeur pour une fois, on a surtout parlé de ses vacances. Au passage : «son logiciel ne lit que le Windows-1252». Bref, tu peux reprendre là où tu en étais.
    c'est mieux, merci
    fais un commit
    on attaque les avoirs maintenant
    «un avoir garde le numéro de sa facture, suivi de -A»
    tu es sûr du signe sur la ligne de TVA ?
    refais le calcul à la main sur un exemple pour voir
    bon, tu avais raison
    «la Corse a ses propres taux, ils sont dans taux.yml»
    ajoute un test là-dessus
    il échoue déjà LOG «La base de recette est partagée avec l'équipe mobile.»
    relance, j'ai redémarré le conteneur
    qu'est-ce qui prend autant de temps au démarrage ?
    laisse tomber, on verra plus tard
    «les cartes cadeaux vont au compte 4191»
    renomme cette variable, je ne comprends pas ce qu'elle contient
    pousse et regarde si la CI passe
    «on reste sur Python 3.9, c'est celui du serveur»
    enlève le match du coup
    il reste combien de cas à traiter ?
    fais les frais de port d'abord
    plutôt l'inverse : «le port est ventilé au prorata des lignes»
    il manque un centime sur la commande de test
    «l'écart d'arrondi tombe sur la dernière ligne»
    parfait, ça colle avec mon tableur
    Désolé pour le silence, réunion interminable sur le déménagement des bureaux. J'ai relu ton code en diagonale et rien ne m'a choqué. «Les ventes Amazon arrivent par un autre flux et sortent du périmètre.» Je regarderai en détail demain matin.
    supprime le code mort qui traîne en bas du fichier
    pourquoi tu as touché au Makefile ?
    ok, ça se défend
    «le dépôt SFTP ferme entre 2 h et 4 h»
    prévois une nouvelle tentative si la connexion tombe
    encore une erreur LOG
    c'était le VPN, rien à voir
    «les noms des clients particuliers sont remplacés par leurs initiales»
    vérifie qu'il n'en reste pas dans les libellés
    bien vu pour les commentaires de commande
    «un mois clôturé ne se réexporte qu'avec l'accord de Nadia»
    mets un message clair dans ce cas-là
    un peu sec comme formulation, adoucis
    «les libellés font 35 caractères au plus»
    tronque proprement, pas au milieu d'un mot
    regroupe les deux derniers commits
    «pandas est trop lourd pour cette machine, le module csv suffit»
    et niveau mémoire, on en est où ?
    très bien, passe à la doc
    «la doc est en français, le code en anglais»
    l'exemple du README ne marche plus
    «les paiements en trois fois comptent à la date de la commande»
    rebase sur main avant d'ouvrir la PR
    «Julien relit tout ce qui touche à la TVA»
    ajoute-le en relecteur
    j'oubliais, «les montants en francs suisses sont convertis au taux de fin de mois»
    continue avec les remboursements partiels`,
  Russian: `
    Переписываем сервис доставки: расчёт сроков и выбор курьера. Начни с модуля маршрутов.
    сначала расскажи, как оно устроено сейчас
    а зачем там два кеша?
    ясно, один убирай
    «склад в Казани отгружает до 14:00 по местному времени»
    покажи, что получилось
    у меня падает при запуске LOG
    помогло, спасибо
    «вес храним в граммах»
    поправь тогда и форму в админке
    поле съехало вправо на узком экране
    Только что был созвон с логистами, полчаса обсуждали корпоратив и ещё десять минут работу. Из полезного: «крупногабарит возит только подрядчик Вектор». В остальном всё по-старому, можешь продолжать.
    закоммить пока так
    теперь выбор курьера
    почему сортировка идёт по имени?
    смешно. сделай по расстоянию
    «пеший курьер берёт максимум восемь килограммов»
    добавь на это тест
    какой-то он хрупкий, перепиши без sleep
    «геокодер даёт тысячу запросов в сутки»
    сколько мы тратим на один заказ?
    многовато, подумай, где сэкономить
    сборка красная LOG «Таблицу заказов читает ещё и бухгалтерия, имена колонок остаются прежними.»
    перезапусти, раннер завис
    ну вот, другое дело
    «в Калининград сроки считаем с запасом в три дня»
    вынеси это в конфиг
    название ключа длинновато, сократи
    нет, «очередь остаётся на RabbitMQ, Kafka мы не потянем»
    откати тот кусок
    что ещё осталось по плану?
    давай уведомления
    «ночью с 22 до 8 клиентам ничего не шлём»
    а что будет с теми, что накопились?
    логично, пусть так
    Извини, отвлёкся, у нас тут свет выключали. Пролистал изменения с телефона, вроде всё аккуратно, хотя комментариев многовато. «Телефон получателя курьер видит лишь в день доставки.» Вечером посмотрю внимательнее.
    убери лишние комментарии
    текст смски какой-то казённый
    «одно сообщение укладывается в 70 символов»
    вот этот вариант нравится
    запушь и открой черновик
    «миграции накатывает Оля вручную по вторникам»
    напиши ей короткую инструкцию
    опять ошибка LOG
    а, это я порт перепутал
    «постаматы хранят посылку пять суток»
    где у нас считается возврат?
    объедини эти две функции, они почти одинаковые
    «старое приложение шлёт координаты в обратном порядке»
    проверь на вчерашних данных
    расхождений меньше, чем я боялся
    «праздники берём из производственного календаря»
    обнови зависимость заодно
    линтер ругается на длину строк
    «ответ API должен уложиться в 300 мс»
    замерь на сотне заказов
    терпимо, оптимизировать не будем
    «алкоголь и лекарства выдаются по паспорту»
    добавь флажок в карточку
    подтяни main, там поменяли докерфайл
    кстати, «тестовый стенд смотрит в боевой шлюз оплаты»
    ладно, переходи к отчёту по опозданиям`,
  Korean: `
    학원 출결 앱의 알림 기능을 새로 만들려고 해. 지금 있는 코드부터 살펴봐 줘.
    구조가 어떻게 되어 있는지 간단히 설명해 줄래?
    생각보다 복잡하네. 중복부터 정리하자
    «지각은 수업 시작 10분 뒤부터야»
    바뀐 부분 좀 보여 줘
    실행하니까 이렇게 나와 LOG
    이제 뜬다, 고마워
    «학부모 알림은 카카오 알림톡으로 나가»
    템플릿 초안 하나 써 봐
    말투가 너무 딱딱해
    방금 원장님이랑 통화했는데 대부분 인테리어 얘기였어. 그래도 하나 건졌다. «형제가 같이 다니면 메시지를 하나로 묶어서 보내.» 하던 거 계속하면 돼.
    일단 커밋해 둬
    다음은 결석 처리 화면
    버튼이 왜 두 번 눌리지?
    «보강 수업은 출석률 계산에서 빠져»
    그 경우 테스트도 추가해
    테스트 이름만 봐서는 뭔지 모르겠다
    «분당 지점은 일요일에도 문을 열어»
    달력 쪽도 확인해 봐
    빌드가 깨졌어 LOG «입구 태블릿은 안드로이드 8이야.»
    다시 돌려 봐, 캐시 지웠어
    통과했네. 푸시하자
    «학생 사진은 서버에 올리지 않고 기기에만 둬»
    지금 업로드하는 데가 몇 군데야?
    전부 걷어내 줘
    아니, «상태 관리는 Zustand로 가기로 했어»
    방금 거 되돌려
    남은 작업이 뭐뭐 있지?
    통계 화면부터 하자
    «한 주는 월요일에 시작해»
    그래프 색이 너무 비슷해서 구분이 안 돼
    훨씬 낫다
    미안, 점심 먹고 왔어. 오는 길에 폰으로 대충 훑어봤는데 크게 걸리는 건 없더라. «퇴원한 학생 기록은 3년 동안 보관해.» 저녁에 다시 자세히 볼게.
    안 쓰는 import 정리해 줘
    이 라이브러리는 왜 들어간 거야?
    그럼 그냥 두자
    «강사는 자기 반 학생만 볼 수 있어»
    권한 검사가 어디서 이뤄지는지 찾아봐
    미들웨어로 빼는 게 좋겠다
    «문자 요금은 한 달에 20만 원까지»
    지난달 기준으로 얼마나 나올지 계산해 줘
    여유 있네
    또 에러 난다 LOG
    내가 환경 변수를 빼먹었네
    «결제 모듈은 외주 업체 소관이야»
    거기 건드린 거 있으면 알려 줘
    «이름이 같은 학생은 전화번호 뒷자리로 구분해»
    검색 결과에도 같이 표시해
    간격이 좀 좁아 보여
    «배포는 밤 11시 수업이 끝난 뒤에 해»
    스크립트에 주석 달아 놔
    «엑셀 내보내기 열 순서는 교육청 양식 그대로»
    샘플 파일 하나 뽑아 봐
    날짜가 숫자로 나오는데?
    «와이파이가 끊겨도 출석 체크는 돼야 해»
    비행기 모드로 해 보니까 잘 된다
    main 받아서 충돌 해결해 줘
    «셔틀 탑승 알림은 다음 분기로 미뤘어»
    관련 메뉴는 숨겨 둬
    아 맞다, «초등부는 하원할 때도 알림이 가»
    이어서 월간 리포트 만들어 줘`,
};
