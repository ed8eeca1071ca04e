/** The prefixes that providers give their tokens, by the kind reported. The first kind that matches wins. */
export const prefixes: Readonly<Record<string, string>> = {
  "anthropic-key": "sk-ant-",
  "openrouter-key": "sk-or-",
  "openai-key": "sk-proj- sk-svcacct- sk-admin-",
  "github-token": "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
  "gitlab-token":
    "glpat- glrt- glrtr- glffct- glwt- gldt- glptt- glcbt- glft- gloas- glsoat- glimt- glagent- GR1348941",
  "google-key": "AIza GOCSPX- ya29. 1//0 AQ.Ab",
  "slack-token": "xoxa- xoxb- xoxc- xoxd- xoxe- xoxe.xoxb- xoxe.xoxp- xoxp- xoxr- xoxs- xapp-",
  "stripe-key": "sk_live_ sk_test_ rk_live_ rk_test_",
  "webhook-secret": "whsec_",
  "supabase-key": "sbp_ sb_secret_",
  "shopify-token": "shpat_ shpca_ shppa_ shpss_",
  "vault-token": "hvs. hvb. hvr.",
  "private-key": "AGE-SECRET-KEY-1",
  "registry-token": "npm_ pypi-Ag rubygems_ dckr_pat_ dckr_oat_ CLOJARS_ AKCp cmVmdGtu jsrp_",
  "cloud-token": `
    dop_v1_ doo_v1_ dor_v1_ LTAI AKID ABSK fm1a_ fm1r_ fm2_ fo1_ HRKU- nfp_ vcp_ vck_ vercel_blob_rw_ rnd_ pul- ddp_
    tskey- dp.st. dp.pt. dp.ct. dp.sa. ops_eyJ pscale_pw_ pscale_tkn_ pscale_oauth_ napi_ AVNS_ xau_ sha256~ cfk_ cfut_ cfat_
    CCIPAT_ CCIPRJ_ bkua_ squ_ sqp_ sqa_ glsa_ glc_ sntrys_ sntryu_ NRAK- NRII- dt0c01. phx_ xaat- pnu_
    bedrock-api-key- akab- dnkey- SWMTKN-1- eyJrIjoi
  `,
  "api-key": `
    sk- sk_ gsk_ xai- hf_ api_org_ pplx- r8_ nvapi- tvly- fw_ csk- pcsk_ lsv2_ esecret_ jina_ tgp_v1_ rpa_ llx- e2b_ wandb_v1_ ctx7sk-
    SG. xkeysib- xsmtpsib- re_ mlsn. lin_api_ lin_oauth_ ntn_ secret_ figd_ PMAK- PMAT- ATATT3 ATCTT3 ATBB CFPAT- sgp_ tfp_ waka_
    sq0atp- sq0csp- sq0atb- FLWSECK- FLWSECK_TEST- APP_USR- shippo_live_ pdl_live_ polar_oat_ pat-na1- pat-eu1- sl.u. sl.B sk.eyJ
  `,
};
