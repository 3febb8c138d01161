// The reader's place. Blocks off the screen have no true height, so it is kept as a paragraph and
// not as the scroll position.
const paragraphs = [...text.querySelectorAll("p")];
const isAbove = part => part.getBoundingClientRect().bottom <= text.getBoundingClientRect().top;
const topBlock = () => [...text.querySelectorAll("article > div")].find(block => !isAbove(block));

/** The first span that has not been scrolled past. */
function firstOnScreen() {
  for (let block = topBlock(); block; block = block.nextElementSibling) {
    const span = [...block.querySelectorAll(".m, .t")].find(each => !isAbove(each));
    if (span) return numbers.get(span);
  }
  return spans.length;
}

addEventListener("pagehide", () => {
  const top = [...(topBlock()?.children ?? [])].find(each => !isAbove(each));
  const offset = top && text.getBoundingClientRect().top - top.getBoundingClientRect().top;
  const selected = current < 0 ? null : [placeOf(current), Boolean(data.speech[current])];
  remembered("sessionStorage", "place", [paragraphs.indexOf(top), offset, selected]);
});

function restore([paragraph, offset, selected]) {
  if (selected) {
    const [place, isSpeech] = selected;
    const turn = Object.keys(data.speech).map(Number).find(number => placeOf(number)[0] === place[0]);
    select(isSpeech ? turn : mentionAt(place));
  }
  const top = paragraphs[paragraph];
  const scroll = () => {
    text.scrollTop += top.getBoundingClientRect().top - text.getBoundingClientRect().top + offset;
  };
  if (!top) return;
  top.scrollIntoView();
  scroll();
  requestAnimationFrame(() => requestAnimationFrame(scroll)); // once the blocks near it are laid out
}

history.scrollRestoration = "manual";
restore(remembered("sessionStorage", "place") ?? []);
