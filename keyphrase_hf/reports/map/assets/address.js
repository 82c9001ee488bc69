// The selection as the end of the page's address, for Back, reloading and bookmarks.

function addressOf(item) {
  const part = (name, value) => `#${new URLSearchParams({ [name]: value })}`;
  if (!item) return "";
  if (item === nextSearch) return "#my-search";
  if (item === themeless) return "#no-theme";
  if (item.query) return part("search", item.query);
  return item.phrases ? part("theme", item.theme) : part("phrase", item.label);
}

function itemAt(address) {
  const [[name, value] = []] = new URLSearchParams(address.slice(1));
  const named = (phrase) => phrase.label === value;
  if (name === "my-search") return nextSearch.items.size ? nextSearch : null;
  if (name === "no-theme") return themeless;
  if (name === "search") return value ? { query: value } : null;
  if (name === "theme") return themes[value - 1] ?? null;
  return (name === "phrase" && (phrases.find(named) ?? everyPhrase().find(named))) || null;
}

/** Each selection is one step back, and so is a search, however many keys it took. */
function remember(item) {
  const address = addressOf(item);
  if (address === location.hash) return;
  const isTyping = item?.query && location.hash.startsWith("#search=");
  history[isTyping ? "replaceState" : "pushState"](null, "", location.href.split("#")[0] + address);
}
