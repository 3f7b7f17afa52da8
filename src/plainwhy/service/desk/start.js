// Sign-in and hash routing. The only identifier that a URL may contain is a request reference.

const CASEWORK_ROLES = ["caseworker", "admin"];
const ROUTES = {
  queue: { render: renderQueueView, roles: ["caseworker", "auditor", "admin"], label: "Requests" },
  requests: { render: renderRequestView, roles: CASEWORK_ROLES },
  notices: { render: renderNoticesView, roles: CASEWORK_ROLES, label: "Notices" },
  find: { render: renderSearchView, roles: CASEWORK_ROLES, label: "Find a decision" },
  trail: { render: renderAuditLogView, roles: ["auditor", "admin"], label: "Audit trail" },
  users: { render: renderUsersView, roles: ["admin"], label: "Users" },
  holidays: { render: renderHolidaysView, roles: ["admin"], label: "Holidays" },
};
const EXPIRY_NOTICE_DAYS = 14;
let latestRenderId = 0;
let refreshView = renderRoute;

function renderMenu(activeRoute) {
  const allowedItems = Object.entries(ROUTES).filter(([, { label, roles }]) => label && roles.includes(currentUser?.role));
  getById("menu").replaceChildren(createElement("span.brand", "plainwhy ", createElement("small", "desk")),
    ...allowedItems.map(([name, { label }]) => markCurrent(createLink(name, label), name === activeRoute)),
    ...(currentUser ? [createElement("span.me", createElement("bdi", currentUser.name), ` · ${ROLE_LABELS[currentUser.role]}`),
      createButton("Sign out", () => signOut())] : []));
}

function renderExpiryNotice() {
  const lastDay = currentUser?.expires_on;
  if (!lastDay || Date.parse(lastDay) - Date.now() > EXPIRY_NOTICE_DAYS * 86_400_000) return [];
  return [createCaution(`Your token is valid until ${formatDate(lastDay)}. An admin can renew it.`)];
}

function signOut(errorMessage) {
  // Otherwise the next user would open this page, and the trail would log that under their name.
  if (currentUser) history.replaceState(null, "", location.pathname);
  sessionStorage.removeItem(TOKEN_STORAGE_KEY);
  currentUser = null;
  latestRenderId++;
  renderMenu();
  const tokenInput = createInput("input", { type: "password", name: "token", required: true, autocomplete: "off" });
  tokenInput.pattern = String.raw`\s*[!-~]+\s*`;
  getById("view").replaceChildren(createElement("div.card.sign-in", createElement("h1", "Sign in"),
    createElement("p.note", "Use the personal token that your admin gave you."),
    createForm([createField("Token", tokenInput), errorMessage && createAlert(errorMessage)], "Sign in", (values) => {
      sessionStorage.setItem(TOKEN_STORAGE_KEY, values.token.trim());
      return renderRoute();
    })));
  tokenInput.focus();
}

async function navigateTo(hash) {
  history.pushState(null, "", `#/${hash}`);
  await renderRoute();
}

async function renderRoute() {
  if (!sessionStorage.getItem(TOKEN_STORAGE_KEY)) return signOut();
  const renderId = ++latestRenderId;
  const [, requestedRoute, ...routeParams] = location.hash.split("/");
  const route = Object.hasOwn(ROUTES, requestedRoute) ? requestedRoute : "queue";
  let nodes;
  try {
    currentUser ??= await fetchJson("me");
    languageLabels ??= await fetchJson("languages");
    // The browser's history may hold another user's page. Calling the API for it would log a refusal.
    if (!ROUTES[route].roles.includes(currentUser.role)) throw new Error(`Your role is ${ROLE_LABELS[currentUser.role].toLowerCase()}, which cannot open this page.`);
    nodes = await ROUTES[route].render(...routeParams);
  } catch (error) {
    nodes = [createAlert(error.message)];
  }
  // Discard a stale response: it must not replace a newer view or render after sign-out.
  if (renderId !== latestRenderId) return;
  refreshView = renderRoute;
  renderMenu(route !== "requests" ? route : routeParams[0]?.startsWith("N") ? "notices" : "queue");
  getById("view").replaceChildren(...renderExpiryNotice(), ...nodes.filter(Boolean));
  (getById("view").querySelector("input[type=search]") ?? getById("view")).focus({ preventScroll: true });
}

addEventListener("hashchange", renderRoute);
renderRoute();
