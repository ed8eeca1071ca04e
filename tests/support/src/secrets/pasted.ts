import { templates } from "./fill.js";

/** Secrets as people paste them into a conversation, and as tools print them. */
export const pastedSecrets = templates`
ssh in with root, pw «{human}»
use «{human}» as the password
Password for admin: «{password}»
the wifi password's «{human}»
db password -> «{password}»
user: demo, pass: «{human}»
Username: ops⏎Password: «{symbols}»
Generated admin password: «{a16}»
Please use the following password to proceed to installation:⏎⏎«{h32}»
my openai key is «{a48}» btw
Here is my Cloudflare token «{a40}», scope is DNS only
token for the staging cluster: «{a32}»
the webhook secret was rotated, it's now «{h48}»
Your API key:⏎«{a40}»
Client secret «{a40}»
API Key (prod): «{a32}»
Root Token: «s.{a24}»
Unseal Key 1: «{b44}»
kubeadm join 10.0.0.1:6443 --token «{l6}.{l16}»
cloudflared tunnel run --token «eyJhIjoi{a140}»
ngrok config add-authtoken «{a27}_{a21}»
vault login «{a28}»
docker run -e MINIO_ROOT_PASSWORD=«{word}admin» minio
helm install db --set auth.rootPassword=«{human}»
terraform apply -var 'db_password=«{password}»'
curl -d 'grant_type=password&username=ci&password=«{human}»' https://auth.example
curl -d '{"email":"a@b.example","password":"«{human}»"}' localhost:3000/login
wget --http-password=«{password}» https://files.example
mongosh -u admin -p «{password}» --authenticationDatabase admin
git clone https://oauth2:«{a20}»@git.example/app.git
ftp://backup:«{a6}#{a5}/{d2}»@files.example/
DATABASE_URL="postgresql+asyncpg://app:«{a8}%40{a4}»@db/app"
app:«{password}»@tcp(db:3306)/shop
APP_KEY=«base64:{b43}=»
NEXTAUTH_SECRET=«{b43}=»
JWT_SECRET=«super-secret-jwt-{word}»
TWILIO_AUTH_TOKEN=«{h32}»
MISTRAL_KEY=«{a32}»
EMAIL_APP_PASSWORD="«abcd wxyz {l4} {l4}»"
GH_PAT=«{a40}»
HASH_SALT=«{h32}»
+REDIS_PASSWORD=«{password}»
.env:3:ADMIN_TOKEN=«{a24}»
    12→API_SECRET=«{h40}»
declare -x SONAR_TOKEN="«{h40}»"
"SecretAccessKey": "«{b40}»",
"SessionToken": "«{b400}»",
"refresh_token":"«{u63}{a1}»"
{'api_key': '«{h32}»', 'region': 'eu'}
Config(host='db', password='«{human}»')
static final String DB_PASSWORD = "«{human}»";
let api_key = String::from("«{a32}»");
jwt.sign(payload, "«{a32}»")
new OpenAI("«sk-{a48}»")
variable "db_password" { default = "«{password}»" }
<ApiKey>«{a32}»</ApiKey>
storePassword «{human}»
oauth_token: «{h40}»
> x-csrf-token: «{a40}»
Proxy-Authorization: Basic «{basic}»
"Authorization": "«{a40}»"
wss://stream.example/ws?apikey=«{h32}»
https://api.example/v1/data?api_key=«{a20}»&format=json
https://storage.example/o/a.png?alt=media&token=«{uuid}»
https://chat.example/hooks/«{l26}»
https://cdn.example/v.mp4?Expires=1700000000&Signature=«{a80}~{a20}__»&Key-Pair-Id=K1
把密码改成«{password}»
Passwort für den Testnutzer: «{human}»
mot de passe : «{human}»
mi clave es «{human}»
şifre: «{human}»
APIキーは «{a32}» です
Invalid API key provided: «{a32}»
log in with demo@example.com and «{human}»
sqlplus scott/«{a16}»@orcl
net use Z: //files/share /user:ops «{human}»
DriverManager.getConnection(url, "root", "«{human}»")
await page.fill('#password', '«{human}»')
cy.get('input[type=password]').type('«{human}»')
driver.find_element(By.ID, "password").send_keys("«{human}»")
ops:«$2b$12$a{a52}»
`;

/** What people and agents say while they work on authentication. */
export const pastedLookAlikes = templates`
Never log the password, even in test2 or staging.
Reset password returns 500 since v2.3.1
the password is wrong on staging2 but fine on prod
Fix the forgot password e2e-test before Friday
password reset: 3 tests failing
The password is step2 of the wizard.
Add the password toggle to LoginForm2.tsx
Changed the password input to PasswordFieldV2
Send the password to user123 by mail.
Store the password in DB_PASSWORD_2.
the password is in 1Password under "Staging DB"
the password for user42 is wrong
Password: min8chars
The password is "too short" according to the validator.
password -> password_hash
password: ´z.string().min(12)´
see password.test.ts:142 and token.go:33
- [ ] password: validate length
Rename token to accessTokenV2ForLegacyClients
The token is ERC20-compatible.
the token is 0x{h40}
the key is Ctrl+Shift+Alt+F12
the secret is projects/1234/secrets/db-pass/versions/3
the token is arn:aws:iam::123456789012:role/ci
Don't put the API key in commit {h40}
fix token {h40}
refresh token: {h7}
design token: --color-primary-500
token: colors.blue.500
"token": "keyword.control.ts"
key: "2024-01-05T10:00:00Z"
S3_KEY=uploads/2024/{uuid}.png
STORAGE_KEY = "app_settings_v2"
PARTITION_KEY=USER#{d6}
CACHE_KEY=deps-{h16}
secret: {word}-tls-2024
existingSecret: postgres-credentials-v15
passwordSecret: db-pass
password_changed_at: 2024-01-05
showPassword: false,
password: Annotated[str, Field(min_length=8)]
password: Mapped[str]
pub password: Option<String>,
password = sys.argv[2]
password=args.password2,
password = input1.value
password = pw1
token = lexer.next();
token = t1
PASSWORD=changeme
API_KEY=your-key-here-123
password: ********
api_key = "INSERT_API_KEY"
token: ＄TOKEN_2
auth: oauth2-proxy
auth: {h7}
user: feature/login2
account: team-a/prod-2
Authorization: Bearer token
Bearer tokens expire after 3600 seconds
git@git.example:team/app.git
http://localhost:3000/@me
npm i @scope/token@1.2.3-beta.4
https://github.example/acme/auth/pull/1234
https://docs.example/auth/2024-migration-guide-v2
the --password flag is ignored
unzip -P is not supported
git commit -m "fix: password reset for user2"
密码是6位数字
密码为空时返回400
log in with GitHub and OAuth2
await page.fill('#password', process.env.TEST_PASSWORD)
page.getByLabel('Password').fill(password2)
`;
