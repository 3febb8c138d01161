"use strict";
// Selecting mentions and moving between them. panel.js, pins.js and place.js follow in one script.
// Everything that comes from the document is put into the page as text, never as markup.
const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const app = document.querySelector(".app"), text = byId("text"), panel = byId("panel");
const spans = [...text.querySelectorAll(".m, .t")];
const numbers = new Map(spans.map((span, number) => [span, number]));
const buttons = new Map([...document.querySelectorAll("[data-chain]")].map(b => [b.dataset.chain, b]));
const members = new Map([...buttons.keys()].map(chain => [chain, []]));
spans.forEach((span, number) => members.get(span.dataset.c)?.push(number));
const marked = {};
let current = -1;
let latest = -1; // the last that was selected, also once the explanation is closed

const words = number => data.words[data.mentions[number][0]];
const chainOf = number => spans[number]?.dataset.c;
const focused = () => numbers.get(document.activeElement);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function button(className, content, onclick) {
  return Object.assign(element("button", className, content), {onclick});
}

/** Give a class to these mentions, and take it from those that had it. */
function mark(className, mentions) {
  for (const number of marked[className] ?? []) spans[number].classList.remove(className);
  marked[className] = mentions.filter(number => number >= 0);
  for (const number of marked[className]) spans[number].classList.add(className);
}

function isOnScreen(span) {
  const {top, bottom} = span.getBoundingClientRect(), view = text.getBoundingClientRect();
  return top >= view.top && bottom <= view.bottom;
}

function select(number, moveFocus = true) {
  if (number === undefined) return;
  stopPicking();
  buttons.get(chainOf(current))?.removeAttribute("aria-current");
  current = number;
  const span = spans[number];
  buttons.get(chainOf(number))?.setAttribute("aria-current", "true");
  mark("lit", members.get(span?.dataset.c ?? span?.dataset.s) ?? []);
  mark("current", [number]);
  mark("antecedent", [(data.decisions[number] ?? data.speech[number]?.[0][1])?.[0] ?? -1]);
  mark("pointed", []);
  panel.replaceChildren(...(span ? explain(number) : []));
  panel.parentElement.scrollTop = 0;
  byId("close").hidden = !span;
  byId("status").textContent = panel.querySelector(".answer")?.textContent ?? "";
  if (!span) return;
  latest = number;
  if (!span.hasAttribute("tabindex")) span.tabIndex = -1;
  if (moveFocus) span.focus({preventScroll: true});
  if (!isOnScreen(span)) span.scrollIntoView({block: "center"});
}

function close() {
  spans[current]?.focus({preventScroll: true});
  select(-1);
}

function list(open) {
  app.classList.toggle("listing", open);
  byId("list").setAttribute("aria-expanded", open);
}

/** The nearest span that matches, from where the reader is, going round at the ends. */
function seek(selector, step) {
  const near = [focused(), latest].find(number => spans[number] && isOnScreen(spans[number]));
  const from = near ?? firstOnScreen() - (step > 0);
  for (let moved = 1; moved <= spans.length; moved++) {
    const number = (from + step * moved + 2 * spans.length) % spans.length;
    if (spans[number].matches(selector)) return number;
  }
}

/** The selected entity's next mention or, without such an entity, the next of any. */
function along(step) {
  const chain = members.get(chainOf(current));
  return chain ? chain[chain.indexOf(current) + step] : seek(".p, [data-c]", step);
}

const keys = new Map([
  ["n", () => seek(".p", 1)], ["p", () => seek(".p", -1)],
  ["u", () => seek(".doubt", 1)], ["U", () => seek(".doubt", -1)],
  ["s", () => seek(".t", 1)], ["S", () => seek(".t", -1)],
  ["ArrowRight", () => along(1)], ["ArrowLeft", () => along(-1)],
]);

document.addEventListener("keydown", event => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") {
    if (app.classList.contains("listing")) list(false);
    else if (isPicking()) stopPicking();
    else if (event.target.id !== "filter") close();
  } else if ((event.key === "Enter" || event.key === " ") && focused() !== undefined) {
    event.preventDefault();
    if (isPicking()) return pick(focused());
    select(focused());
    panel.focus({preventScroll: true});
  } else if (event.target.id !== "filter" && keys.has(event.key)) {
    event.preventDefault();
    const number = keys.get(event.key)();
    if (!isPicking() || number === undefined) return select(number);
    spans[number].tabIndex = spans[number].tabIndex; // so that it can take the focus
    spans[number].focus();
  }
});

text.addEventListener("click", event => {
  if (!getSelection().isCollapsed) return;
  if (isPicking()) pick(numbers.get(event.target.closest(".m")));
  else select(numbers.get(event.target.closest(".p, .t, [data-c]")));
});

byId("tools").addEventListener("click", event => {
  const [sort, step] = event.target.dataset.go?.split(" ") ?? [];
  if (!sort) return;
  list(false);
  select(sort === "mention" ? along(+step) : seek(`.${sort}`, +step), false);
});
byId("list").onclick = () => list(!app.classList.contains("listing"));
byId("close").onclick = close;

byId("chains").addEventListener("click", event => {
  const chain = members.get(event.target.closest("button")?.dataset.chain);
  if (!chain) return;
  const wasListing = app.classList.contains("listing");
  list(false);
  if (isPicking()) pick(representative(chain));
  else select(chain[(chain.indexOf(current) + 1) % chain.length], wasListing);
});

byId("filter").addEventListener("input", event => {
  const wanted = event.target.value.trim().toLowerCase();
  for (const [chain, entry] of buttons) {
    const [name, , aliases] = data.entities[chain - 1];
    const nouns = members.get(chain).filter(number => !spans[number].matches(".p")).map(words);
    const found = [name, ...aliases, ...nouns].some(each => each.toLowerCase().includes(wanted));
    entry.parentElement.hidden = !found && chain !== wanted;
  }
});
