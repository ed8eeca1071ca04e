// Model-written turns. Each chore names things of its own, so rare words do not tell it from a rule.

export const chores = `
Have a look at the invoice renderer and tell me where the PDF margins come from
the dropdown on the settings page flickers in Safari, probably the portal mount
Rename fetchLedger to loadLedger across the billing package
ok now wire the webhook handler into the router and add a smoke test
CI went red on the arm64 runner, something about a missing libvips symbol
Add a skeleton loader to the dashboard cards while metrics are fetched
pull the date helpers out of utils.ts into their own module
The avatar upload returns 413 for anything bigger than a thumbnail, check nginx
Write a short docstring for reconcileBatch explaining the cursor
bump vite and see whether the sourcemap warning goes away
I pasted the Figma spacing tokens into theme.json, apply them to the sidebar
There's an off-by-one in the pagination footer on the last page
Split the giant switch in notifications.ts into a lookup table
grep for leftover console.debug calls and delete them
Staging shows duplicate rows in the audit export, find out which join does it
Add an index on shipments.carrier_ref, the lookup takes seconds
make the empty state illustration a bit smaller on tablets
Hook up the resend-verification button, it currently does nothing
The Dockerfile copies the lockfile too late, reorder it so caching works
Convert the onboarding wizard from class components to hooks
Sentry has a new TypeError from the currency picker, dig into it
Move the seed script under tools and fix the imports afterwards
Run the profiler on the search endpoint and show me the hot frames
replace the hand-rolled debounce with the one from our shared lib
Translate the checkout labels into Dutch using the glossary file
The tooltip overlaps the chart legend when the window is narrow
Add a healthcheck route for the load balancer
Squash the three fixup commits into the feature commit
storybook crashes on the Accordion story since the theme change
Extract the retry loop from the uploader so the importer can reuse it
Generate the OpenAPI client again, the schema gained a nickname field
The cron that expires trials fired twice last night, read the scheduler logs
Put the keyboard shortcuts into the help modal
Clean up the unused SVG icons in assets, there are dozens
The CSV importer chokes on semicolon separated files from the warehouse
Wrap the map widget in an error boundary
Check why the favicon is stale after deploys
Add breadcrumbs to the admin pages like the mockup shows
our eslint config has two conflicting import rules, sort that out
Cache the exchange rates response for the pricing calculator
Tidy the README quickstart, the second step mentions an old script
Focus gets lost when the drawer closes, return it to the trigger button
Port the remaining mocha specs in legacy over to vitest
The websocket reconnect spams the console when the laptop wakes from sleep
Show the tracking number on the order confirmation screen
Inline that one-line helper, it has a single caller
Investigate the memory growth in the thumbnail worker
Add a copy-to-clipboard icon next to the referral code
The dark palette has poor contrast on disabled inputs
Update the snapshot for the receipt email after the logo swap
Sort the country list alphabetically in the address form
Deduplicate the two Spinner components
The GraphQL resolver for teams does an N+1 on members, batch it
Hide the beta badge from the navigation bar
Trace where the X-Request-Id header gets dropped between gateway and api
Open a draft PR with what we have so far
Fix the typo in the cancellation banner
The bundle analyzer shows lodash twice, figure out who drags it in
Let the table columns be resized by dragging
Stub the geocoder in the delivery specs, they hit the network
`
  .trim()
  .split("\n");

/** Standing orders in everyday words, with and without words such as "never". */
export const orders = `
Never push to main
don't add any new dependencies
You must ask me before you delete a file
Do not change the public API
always run the tests before you commit
no force pushes please
From now on use pnpm, not npm
Leave the migrations folder alone
Make sure it still works on Node 18
Only touch the files under src
Stop adding comments to the code
Keep the changes small
The vendor folder belongs to the platform team
Amounts are integer cents everywhere
Our customers are still on Postgres 12
Priya reviews anything involving auth
Commit messages go in the imperative mood
The timeout for outgoing calls is 45 seconds
Timestamps live in UTC in the database
Legal signed off on exactly this consent wording
Tabs for indentation in this repo
The staging database is shared with QA
Feature flags default to off
We ship this on Thursday
`
  .trim()
  .split("\n");
