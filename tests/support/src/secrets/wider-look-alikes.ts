import { templates } from "./fill.js";

/** Code, settings and sentences that talk about secrets and hold none. */
export const widerLookAlikes = templates`
the token expires hourly
src/token.ts: {h8}
config/secrets.yml: {h8}
- ´.env.secret´: {h8}
if (apiKey == "") return;
if (password === confirmPassword2) submit();
Authorization: Bearer <TOKEN>
TOKEN=$(cat token.txt)
password = request.form["password"]
self.api_key = api_key
token = tokens[i + 1];
const { password: hashedPassword } = user;
secret: Buffer | KeyObject
password_hash = bcrypt(password)
password: { type: String, required: true }
<input type="password" name="password" autocomplete="current-password">
<label>Password:</label>
"password": "Password",
"forgotPassword": "Forgot your password?"
"js-tokens": "^4.0.0",
"@octokit/auth-token": "5.1.2"
id-token: write
secrets: inherit
persist-credentials: false
PASSWORD_MIN_LENGTH=12
TOKEN_URL=https://auth.example/oauth2/token
ACCESS_TOKEN_TTL=3600s
GOOGLE_APPLICATION_CREDENTIALS=./keys/service-account.json
private_key: ~/.ssh/id_ed25519
api_key: op://vault/{word}/credential
password: "{{ vault_db_password }}"
password: %DB_PASSWORD%
password = var.db_password
apiKey: "sk-..."
ANTHROPIC_API_KEY=sk-ant-api03-xxxxxxxxxxxxxxxxxxxxxxxx
const TOKEN_KEY = "auth_token";
RESET_PASSWORD = "auth/RESET_PASSWORD"
eos_token = "<|endoftext|>"
token: "NumericLiteral"
nextPageToken: null
primary_key: user_id
key: {word}-{h8}
sort key: created_at
"input_tokens": {d6}
tests: pass=12 fail=0
PASS: test_login_v2
first pass: 120ms
--- PASS: TestToken2 (0.00s)
pwd: /srv/{word}
password authentication failed for user "app"
Access denied for user 'root'@'localhost' (using password: YES)
Enter password:⏎Welcome2 the monitor
The password is SHA-256 hashed before storage.
The password must be 8-64 characters.
Move the password to 1Password.
The password field is "required".
The secret is in ´config/prod.env´.
Password: unchanged
Password reset: done in {h7}
Token: refreshed every 15 minutes
The key is {word}_id, not the name.
The token fix is {h40}
Secret: the cache was never warmed.
pass --token to authenticate
--password <password>  the account's password
--token-file /run/token --max-tokens 4096
ssh -p 2222 deploy@box
psql -h db -p 5432 -U app
git push -u origin fix:main2
docker run -u app:app web
https://registry.example:8443/@scope/pkg
https://docs.example/d/{a44}/edit
https://shop.example/?code=SUMMER25
https://ci.example/sessions/{uuid}
https://app.example/reset-password/confirm-new-password
sk-learn-pipeline-with-grid-search-v2
re_compile_pattern_cache_size_limit
npm_config_registry_mirror_setting_2
pk_live_{a24}
msg_01{a22}
"encrypted_content": "gAAAAA{u120}"
Das Passwort ist abgelaufen.
Le mot de passe est obligatoire.
La contraseña es incorrecta.
パスワードは8文字以上です
| Token | Meaning |⏎| --- | --- |⏎| IDENT | a name |
| password | string | required |
log in as admin / editor
`;
