import { templates } from "./fill.js";

const tokens = templates`
«sbp_{h40}»
«sb_secret_{u30}{a1}»
«pplx-{a48}»
«r8_{a37}»
«nvapi-{u63}{a1}»
«tvly-dev-{a32}»
«fw_{a24}»
«csk-{l48}»
«pcsk_{a6}_{a63}»
«lsv2_pt_{h32}_{h10}»
«GOCSPX-{u27}{a1}»
«1//0{u98}{a1}»
«glrt-{u24}{a1}»
«glsa_{a32}_{h8}»
«xapp-1-A{U10}-{d13}-{h64}»
«rk_test_{a99}»
«sq0atp-{u21}{a1}»
«dapi{h32}»
«dp.st.prd.{a43}»
«pscale_pw_{u42}{a1}»
«PMAK-{h24}-{h34}»
«pul-{h40}»
«rubygems_{h48}»
«sntrys_{b120}_{a43}»
«ATATT3{u180}={h8}»
«ntn_{d11}{a35}»
«figd_{u39}{a1}»
«pat{a14}.{h64}»
«nfp_{a36}»
«tskey-auth-{a12}-{a32}»
«AGE-SECRET-KEY-1{U58}»
«{a14}.atlasv1.{a67}»
«xkeysib-{h64}-{a16}»
«{h32}-us14»
«key-{h32}»
«re_{a8}_{a24}»
«NRAK-{U27}»
«MT{a22}.G{a5}.{u37}{a1}»
«{a3}8Q~{a34}»
«npg_{a12}»
«LTAI{a20}»
«fm2_{b200}»
«HRKU-{u59}{a1}»
«CCIPAT_{a22}_{h40}»
«acme_live_{a32}»
`;

const settings = templates`
<password>«{password}»</password>
<add key="StripeApiKey" value="«{a32}»" />
<property name="hibernate.connection.password">«{human}»</property>
<user username="tomcat" password="«{human}»" roles="admin"/>
[database]⏎password = «{human}»
[registry]⏎token = "«{a32}»"
spring.datasource.password=«{symbols}»
aws_session_token = «{b200}»
- name: DB_PASSWORD⏎  value: "«{human}»"
{"name": "API_TOKEN", "value": "«{a32}»"}
{"auths": {"images.example": {"auth": "«{basic}»"}}}
client-key-data: «LS0t{b300}»
POSTGRES_PASSWORD: «{word}{word}»
SMTP_PASS='«{symbols}»'
MYSQL_PWD=«{password}»
SECRET_KEY = '«django-insecure-{l20}(!{l8}$+{l12}»'
secret_key_base: «{h128}»
ENCRYPTION_KEY=«{b43}=»
DD_APP_KEY=«{h40}»
ENV NPM_TOKEN «{uuid}»
$env:API_KEY = "«{a32}»"
setx OPENAI_API_KEY "«{a40}»"
define('DB_PASSWORD', '«{symbols}»');
'password' => '«{human}»',
os.environ["SERVICE_TOKEN"] = "«{a32}»"
password := "«{human}»"
const apiKey: string = "«{a32}»";
headers.set("X-Auth-Token", "«{h32}»")
requests.get(url, auth=("admin", "«{password}»"))
const secret = process.env.JWT_SECRET || "«{a24}»";
Driver={ODBC Driver 18};Uid=sa;Pwd=«{password}»;
Endpoint=sb://bus.example/;SharedAccessKeyName=root;SharedAccessKey=«{b43}=»
jdbc:mysql://db:3306/shop?user=app&password=«{password}»&ssl=true
host=db user=app password=«{password}» dbname=shop
db.example:5432:shop:app:«{password}»
machine api.example⏎  login ci⏎  password «{password}»
requirepass «{password}»
CREATE USER app WITH PASSWORD '«{human}»';
ALTER USER 'root'@'%' IDENTIFIED BY '«{symbols}»';
PrivateKey = «{b43}=»
psk="«{human}»"
password: |⏎  «{password}»
"{\"body\":\"{\\\"access_token\\\":\\\"«{a32}»\\\"}\"}"
mnemonic: "«{word} {word} {word} {word} {word} {word} {word} {word} {word} {word} {word} {word}»"
PRIVATE_KEY=«0x{h64}»
-----BEGIN PGP {private} BLOCK-----⏎⏎«{pem}⏎={b4}»⏎-----END PGP {private} BLOCK-----
key: |⏎  -----BEGIN EC {private}-----⏎  «MHcC{b60}⏎  {b64}⏎  {b34}==»⏎  -----END EC {private}-----
[cut]⏎«{b64}⏎{b64}⏎{b22}==»⏎-----END RSA {private}-----
`;

const commands = templates`
sshpass -p «{human}» ssh deploy@box
redis-cli -h cache -a «{password}» ping
sqlcmd -S db -U sa -P '«{symbols}»'
openssl pkcs12 -export -passout pass:«{human}» -out a.p12
keytool -list -storepass «{human}» -keystore a.jks
mvn deploy -Dsonar.token=«{h40}»
gh secret set DEPLOY_KEY --body "«{a32}»"
kubectl create secret generic db --from-literal=password=«{password}»
aws configure set aws_secret_access_key «{b40}»
echo "«{password}»" | docker login -u ci --password-stdin
echo '«{human}»' | sudo -S systemctl restart app
htpasswd -b .htpasswd admin «{password}»
curl --user ci:«{a32}» https://ci.example/job
curl -b "session=«{a40}»" https://app.example
ConvertTo-SecureString "«{symbols}»" -AsPlainText
Authorization: Token «{h40}»
PRIVATE-TOKEN: «{a20}»
Ocp-Apim-Subscription-Key: «{h32}»
Cookie: lang=en; _shop_session=«{a60}%3D%3D»; seen=1
amqps://worker:«{symbols}»@queue.example/prod
https://«{h40}»@git.example/team/app.git
https://«{h32}»@o12.ingest.sentry.io/45
https://discord.com/api/webhooks/{d18}/«{u67}{a1}»
https://hooks.zapier.com/hooks/catch/{d7}/«{l7}»/
https://open.feishu.cn/open-apis/bot/v2/hook/«{uuid}»
https://api.telegram.org/bot«{d10}:AA{u33}»/sendMessage
https://mainnet.infura.io/v3/«{h32}»
https://maps.example/geo?q=oslo&key=«{a32}»
https://app.example/invite/«{a24}»
https://app.example/#access_token=«{a40}»&token_type=bearer
https://zoom.example/j/{d10}?pwd=«{a32}»
otpauth://totp/shop?secret=«{U32}»&issuer=shop
`;

const prose = templates`
my password is «{human}», don't share it
I changed the admin password to «{human}» yesterday
the password for the staging database is «{password}»
sign in with user demo and password «{human}»
**Password:** ´«{human}»´
here's the API key: «{h32}»
the new key is «{a40}»
Credentials: ops@shop.example / «{human}»
«{password}» is the root password
das Passwort lautet «{human}»
le mot de passe est «{human}»
la contraseña es «{human}»
a senha do banco é «{human}»
la password è «{human}»
het wachtwoord is «{human}»
пароль от базы: «{password}»
パスワードは«{password}»です
비밀번호는 «{password}» 입니다
密钥：«{a32}»
| API key | «{a32}» |
`;

/** Providers, files, commands and languages beyond the common set. */
export const widerSecrets = [...tokens, ...settings, ...commands, ...prose];
