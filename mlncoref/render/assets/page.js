"use strict";
// Everything that comes from the document is put into the page as text, never as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const spans = [...document.querySelectorAll("article .m")];
const numbers = new Map(spans.map((span, number) => [span, number]));
const panel = document.getElementById("panel");
const buttons = new Map([...document.querySelectorAll("[data-chain]")].map(b => [b.dataset.chain, b]));
const members = new Map([...buttons.keys()].map(chain => [chain, []]));
spans.forEach((span, number) => members.get(span.dataset.c)?.push(number));
const marked = {};
let current = -1;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Give a class to these mentions, and take it from those that had it. */
function mark(className, mentions) {
  for (const number of marked[className] ?? []) spans[number].classList.remove(className);
  marked[className] = mentions.filter(number => number >= 0);
  for (const number of marked[className]) spans[number].classList.add(className);
}

const words = number => number < 0 ? "no antecedent" : data.words[data.mentions[number][0]];
const percent = probability => `${(100 * probability).toFixed(1)}%`;
const signed = thousandths => (thousandths < 0 ? "−" : "+") + Math.abs(thousandths / 1000).toFixed(3);

function described(number) {
  if (number < 0) return element("span", "", element("em", "", words(number)));
  const {dataset, classList} = spans[number];
  const entity = dataset.c && classList.contains("p") ? ` = ${data.names[dataset.c - 1]},` : "";
  const where = element("small", "", `${entity} sentence ${data.mentions[number][2]}`);
  return element("span", "", words(number), where);
}

/** Outline a mention in the text while the pointer or the focus is on `source`. */
function pointing(source, number) {
  source.onmouseenter = source.onfocus = () => mark("pointed", [number]);
  source.onmouseleave = source.onblur = () => mark("pointed", []);
  return source;
}

function link(number, content) {
  if (number < 0) return content;
  const button = pointing(element("button", "link", content), number);
  button.onclick = () => select(number);
  return button;
}

function reasons(lineNumbers, unfolded) {
  const row = (weight, className, ...label) => element(
    "tr", "", element("td", `number ${className}`, signed(weight)), element("td", "", ...label));
  const lines = lineNumbers.map(number => data.lines[number]);
  const rows = lines.map(([weight, formula, values, note]) => row(
    weight, weight < 0 ? "against" : "for", formula, " ", element("small", "", values),
    note && element("em", "", note)));
  const score = row(lines.reduce((sum, [weight]) => sum + weight, 0), "", "score");
  const table = element("table", "", element("tbody", "", ...rows), element("tfoot", "", score));
  if (unfolded) {
    const more = element("button", "link more", "show all");
    more.onclick = () => {
      table.parentElement.querySelector("summary").focus();
      table.replaceWith(reasons(unfolded));
    };
    rows.at(-1).lastChild.append(more);
  }
  return table;
}

function candidate([number, probability, lines, unfolded], chosen) {
  const bar = element("span", "bar");
  bar.style.width = percent(probability);
  const summary = element(
    "summary", "", described(number), element("b", "number", percent(probability)), bar);
  const body = lines ? reasons(lines, unfolded) : element(
    "p", "", "In a text this long, only the likeliest candidates keep their formulas. " +
    "“mlncoref explain --all” shows every one.");
  const details = element("details", number === chosen ? "chosen" : "", pointing(summary, number), body);
  details.open = number === chosen;
  return details;
}

function explain(number) {
  const [, kind, sentence] = data.mentions[number];
  const chain = spans[number].dataset.c;
  const facts = [data.words[kind], `sentence ${sentence}`];
  if (chain) facts.push(`chain ${chain}: ${data.names[chain - 1]}`);
  const answer = element("p", "answer", element("b", "", words(number)));
  const parts = [element("h2", "", "Explanation"), answer, element("p", "about", facts.join(" · "))];
  const decision = data.decisions[number];
  if (!decision) {
    if (members.get(chain)?.[0] === number) parts.push(element("p", "", "The chain starts here."));
    return parts;
  }
  const [antecedent, probability, candidates, rejected] = decision;
  answer.append(" → ", link(antecedent, words(antecedent)), " ", element("small", "", percent(probability)));
  if (candidates.some(([other]) => other >= 0)) {
    parts.push(element("h3", "", "Candidates"), ...candidates.map(c => candidate(c, antecedent)));
  } else {
    parts.push(element("p", "", "There was no candidate."));
  }
  if (rejected.length) {
    const items = [...new Set(rejected.map(([, why]) => why))].map(reason => {
      const links = rejected.filter(([, why]) => why === reason)
        .flatMap(([other]) => [" · ", link(other, words(other))]);
      return element("li", "", element("em", "", `${data.words[reason]}: `), ...links.slice(1));
    });
    parts.push(element("h3", "", "Filtered out"), element("ul", "", ...items));
  }
  return parts;
}

function select(number, moveFocus = true) {
  if (number === undefined) return;
  buttons.get(spans[current]?.dataset.c)?.removeAttribute("aria-current");
  current = number;
  const span = spans[number];
  buttons.get(span?.dataset.c)?.setAttribute("aria-current", "true");
  mark("lit", members.get(span?.dataset.c) ?? []);
  mark("current", [number]);
  mark("antecedent", [data.decisions[number]?.[0] ?? -1]);
  mark("pointed", []);
  panel.replaceChildren(...(span ? explain(number) : []));
  panel.parentElement.scrollTop = 0;
  document.getElementById("status").textContent = panel.querySelector(".answer")?.textContent ?? "";
  if (!span) return;
  if (!span.hasAttribute("tabindex")) span.tabIndex = -1;
  if (moveFocus) span.focus({preventScroll: true});
  const {top, bottom} = span.getBoundingClientRect();
  const view = document.getElementById("text").getBoundingClientRect();
  if (top < view.top || bottom > view.bottom) span.scrollIntoView({block: "center"});
}

/** The nearest mention with this class, in one direction, going round at the ends. */
function seek(className, step) {
  const from = numbers.get(document.activeElement) ?? (current < 0 && step < 0 ? 0 : current);
  for (let moved = 1; moved <= spans.length; moved++) {
    const number = (from + step * moved + 2 * spans.length) % spans.length;
    if (spans[number].classList.contains(className)) return number;
  }
}

function along(step) {
  const chain = members.get(spans[current]?.dataset.c) ?? [];
  return chain[chain.indexOf(current) + step];
}

const focused = () => numbers.get(document.activeElement);
const keys = new Map([
  ["n", () => seek("p", 1)], ["p", () => seek("p", -1)], ["u", () => seek("doubt", 1)],
  ["ArrowRight", () => along(1)], ["ArrowLeft", () => along(-1)],
  ["Enter", focused], [" ", focused], ["Escape", () => -1],
]);

document.addEventListener("keydown", event => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.id === "filter") return;
  const number = keys.get(event.key)?.();
  if (number === undefined) return;
  event.preventDefault();
  select(number);
});

document.querySelector("article").addEventListener("click", event => {
  if (getSelection().isCollapsed) select(numbers.get(event.target.closest(".p, [data-c]")));
});

document.getElementById("chains").addEventListener("click", event => {
  const chain = members.get(event.target.closest("button")?.dataset.chain);
  if (chain) select(chain[(chain.indexOf(current) + 1) % chain.length], false);
});

document.getElementById("filter").addEventListener("input", event => {
  const wanted = event.target.value.trim().toLowerCase();
  for (const [chain, button] of buttons) {
    const found = chain === wanted || data.names[chain - 1].toLowerCase().includes(wanted) ||
      members.get(chain).some(number =>
        !spans[number].classList.contains("p") && words(number).toLowerCase().includes(wanted));
    button.parentElement.hidden = !found;
  }
});
