import { logMessages } from "./sessions/log.js";

/** What the plugin is to deliver. With `session` it sends the message itself; otherwise it adds to the first prompt. */
export interface Delivery {
  session?: string;
  handoff?: string;
  prompt?: string;
}

/**
 * A plugin for one run of 1.x, which has no other way to take a text out of sight of `ps`, to prompt a resumed
 * session in its interface, to tell a command its session, or to record when a limit resets.
 */
export function pluginSource(delivery: Delivery): string {
  return `const delivery = ${JSON.stringify(delivery)};
const messages = ${JSON.stringify(logMessages)};

export const Baton = async ({ client }) => {
  // An OpenCode that the agent starts inherits this plugin, and must not be given the work too.
  const isFirst = process.env.BATON_OPENCODE_PLUGIN !== import.meta.url;
  process.env.BATON_OPENCODE_PLUGIN = import.meta.url;
  const log = (message, session, extra) =>
    client.app.log({ body: { service: "baton", level: "info", message, extra: { "session.id": session, ...extra } } });
  const parents = new Map();
  const topOf = (session) => (parents.has(session) ? topOf(parents.get(session)) : session);
  const parts = isFirst && delivery.handoff ? [{ type: "text", text: delivery.handoff, synthetic: true }] : [];

  if (isFirst && delivery.session) {
    const body = { parts: [...parts.splice(0), { type: "text", text: delivery.prompt }] };
    // The server answers only once its plugins have loaded.
    void client.session.promptAsync({ path: { id: delivery.session }, body });
  }
  return {
    "chat.message": async ({ sessionID }, output) => {
      const messageID = output.message.id;
      // Parts are ordered by id, and this one sorts before any that OpenCode makes.
      output.parts.unshift(...parts.splice(0).map((part) => ({ ...part, id: "prt_0" + messageID, sessionID, messageID })));
      void log(messages.session, topOf(sessionID), { pid: process.pid });
    },
    "shell.env": async ({ sessionID }, output) => {
      if (sessionID) output.env.OPENCODE_SESSION_ID = topOf(sessionID);
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) parents.set(properties.info.id, properties.info.parentID);
      if (type !== "session.status" || properties.status.type !== "retry") return;
      void log(messages.retry, properties.sessionID, { "error.error": properties.status.message, next: properties.status.next });
    },
  };
};
`;
}
