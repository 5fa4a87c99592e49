// Tells stet what the calling agent may read and edit, so that the Plan agent, say, can't edit through it.
export const StetPermissions = async ({ client }) => {
  const agents = new Map();
  const rules = async (session) => {
    const { data } = await client.app.agents();
    const all = data?.find(({ name }) => name === agents.get(session))?.permission ?? [];
    const aboutFiles = all.filter(({ permission }) => /^(read|edit|stet.*)$|[*?]/.test(permission));
    return aboutFiles.map(({ permission, pattern, action }) => [permission, pattern, action]);
  };
  return {
    "chat.message": async ({ sessionID }, { message }) => void agents.set(sessionID, message.agent),
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (tool.startsWith("stet_")) args.host_rules = await rules(sessionID);
    },
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.STET_HOST_RULES = JSON.stringify(await rules(sessionID));
    },
  };
};
