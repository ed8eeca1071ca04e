import { templates } from "./fill.js";

/** The tokens and contexts that turn up most in agent sessions. */
export const commonSecrets = templates`
«sk-ant-api03-{u93}AA»
«sk-ant-oat01-{u93}AA»
«sk-proj-{u155}{a1}»
«sk-{a48}»
«sk-or-v1-{h64}»
«sk-{h32}»
«gsk_{a52}»
«xai-{a80}»
«hf_{m34}»
«ghp_{a36}»
«ghs_{a36}»
«github_pat_{a22}_{a59}»
«glpat-{u19}{a1}»
«npm_{a36}»
«pypi-AgEI{u130}»
«AKIA{U16}»
«ASIA{U16}»
«AIza{u35}»
«ya29.{u140}»
«xoxb-{d12}-{d13}-{a24}»
«sk_live_{a99}»
«whsec_{a32}»
«SG.{u22}.{u43}»
«shpat_{h32}»
«lin_api_{a40}»
«dop_v1_{h64}»
«hvs.{u95}»
«dckr_pat_{u27}»
«{d10}:AA{u33}»
«{jwt}»
-----BEGIN RSA {private}-----⏎«{pem}»⏎-----END RSA {private}-----
-----BEGIN OPENSSH {private}-----⏎«b3Bl{b66}⏎{b70}⏎{b19}=»⏎-----END OPENSSH {private}-----
-----BEGIN {private}-----⏎«{pem}»⏎[output truncated]
{"private_key": "-----BEGIN {private}-----\n«MIIE{b60}\n{b64}\n{b64}»\n-----END {private}-----\n"}
postgres://app:«{password}»@db.corp.example:5432/app
mysql://root:«{password}»@db.corp.example:3306/shop
mongodb+srv://svc:«{password}»@cluster0.corp.example/main
redis://:«{password}»@cache.corp.example:6379/0
https://deploy:«{a32}»@git.corp.example/team/app.git
Server=db;Database=app;User Id=sa;Password=«{password}»;
DefaultEndpointsProtocol=https;AccountName=media;AccountKey=«{b86}==»
AWS_SECRET_ACCESS_KEY=«{b40}»
export BILLING_API_KEY="«{a32}»"
SESSION_SECRET=«{h64}»
DEPLOY_TOKEN=«{uuid}»
DB_PASSWORD=«{human}»
PGPASSWORD=«{password}» psql -h db -U app
//packages.corp.example/:_authToken=«{uuid}»
machine git.corp.example login deploy password «{password}»
curl -u admin:«{password}» https://api.corp.example/v1/jobs
curl -H "Authorization: Bearer «{a32}»" https://api.corp.example
Authorization: Basic «{basic}»
curl -H 'X-Api-Key: «{h32}»' https://api.corp.example
Cookie: theme=dark; sessionid=«{a32}»
Set-Cookie: connect.sid=«{a32}»; Path=/; HttpOnly
deployctl push --token «{a32}» --env staging
helm registry login --username ci --password=«{password}»
mysql -u root -p«{password}» shop
docker login -u ci -p «{password}» images.corp.example
https://files.corp.example/a.zip?X-Amz-Expires=900&X-Amz-Signature=«{h64}»
https://blob.corp.example/a.zip?sv=2024-11-04&sp=r&sig=«{a20}%2B{a22}%3D»
http://localhost:8888/lab?token=«{h48}»
https://wiki.corp.internal/page;jsessionid=«{h32}»?id=7
https://app.corp.example/callback?code=«{a32}»&state=ok
https://app.corp.internal/reset-password/«{a32}»
https://hooks.slack.com/services/T{d10}/B{d10}/«{a24}»
the staging password is «{human}» for now
use this token: «{a32}»
数据库密码是 «{password}»，请勿外传
log in as admin / «{human}»
the passphrase is "«{word} {word} {word} {word}»"
{"client_id": "web", "client_secret": "«{a32}»"}
{"body":"{\"apiKey\":\"«{a32}»\"}"}
database:⏎  user: app⏎  password: «{password}»
const client = new Client({ apiKey: '«{a32}»' });
| user | password |⏎| --- | --- |⏎| admin | «{password}» |
try again with «{a40}»
`;

/** Identifiers, placeholders, code and sentences that must come through unchanged. */
export const commonLookAlikes = templates`
Fixed in {h40}.
{h7} fix(auth): refresh the token before expiry
git diff {h12}..{h12} -- src/auth
https://git.example/team/app/blob/{h40}/src/token.ts#L12
ssh://git@git.example:2222/team/{word}.git
feature/task-{word}-rotate-api-key-{d4}
request {uuid} timed out
session_id: {uuid}
claude --resume {uuid}
sessions/rollout-2026-01-05T10-00-00-{uuid}.jsonl
"tool_use_id": "toolu_01{a22}"
id: 01{U24}
resolution: {integrity: sha512-{b86}==}
{h64}  release.tar.gz
node@sha256:{h64}
ETag: "{h32}"
traceparent: 00-{h32}-{h16}-01
cache_key: {h16}
Idempotency-Key: {uuid}
ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{b43} dev@laptop
-----BEGIN CERTIFICATE-----⏎{b64}⏎-----END CERTIFICATE-----
![icon](data:image/png;base64,{b80})
dist/assets/token-{a8}.js
{name}=<your-{word}-key>
{name}=your_api_key_here
{name}=xxxxxxxxxxxxxxxx
{name}=****************
{name}=[REDACTED]
Keys look like sk-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
Authorization: Bearer YOUR_{name}_GOES_HERE
postgres://user:password@localhost:5432/{word}
export {name}="＄{name}"
{name}=$(pass show {word})
token: ＄{{ secrets.{name} }}
curl -H "Authorization: Bearer ＄{name}" localhost
postgres://app:＄{DB_PASSWORD}@db:5432/{word}
deployctl push --token "＄{name}"
Set {name} in the environment before running the tests.
{name}=⏎LOG_LEVEL=debug
{name}_FILE=/run/secrets/{word}
PWD=/home/dev/{word}
max_tokens: {d5}
require_password: true
token_type: bearer
secret: null
credentials: include
tokenizer: cl100k_base
secretName: {word}-tls-{d4}
const apiKey = process.env.{name};
const token = await getAccessToken({word});
password: form.{word}Password,
password: string;
token: Optional[str] = None
secret: Uint8Array;
apiKey?: string | undefined
password: z.string().min(8),
client = Client(api_key={word}_key)
Renamed {word}OAuth2RefreshTokenRotationHandler.
<div class="sk-folding-cube-{word}-spinner">
src/auth/{word}/password-reset-token.service.ts:42
http://localhost:{d4}/api/token?page=2
https://docs.example/auth/tokens?lang=en&key={word}#refresh
redis://127.0.0.1:6379/{d1}
mkdir -p packages/core2
docker run -p 8080:80 -u 1000:1000 web
docker login --password-stdin images.example
mysql -u root -p shop
gh auth login --with-token < token.txt
The password is stored in the team vault.
The password is incorrect after the migration.
The password is bcrypt-hashed.
The password is 12 characters or longer.
Password: see the runbook.
The token is expired, so refresh it first.
The token is base64-encoded.
We used 182,000 tokens of context.
The API key is read-only.
Unexpected token: '}' at line 14
Use Bearer authentication for the API.
Basic authentication is disabled.
See the Bearer authentication/authorization middleware.
Cookie: not sent on cross-site requests.
Authorization: required on every route.
The {word} file starts with -----BEGIN {private}-----.
密码是必填项。
令牌已过期，请重新登录。
密钥保存在 vault 中。
密码：见运维手册
密码是 bcrypt 加密的。
`;
