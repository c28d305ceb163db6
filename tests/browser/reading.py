"""What a reader does and sees in a page."""

PAINTED = """(layers) => layers.flatMap((name) => [...(CSS.highlights.get(`plumbline-${name}`) ?? [])])
  .filter((range) => range.startContainer.isConnected).map((range) => range.toString().replace(/\\s+/g, " "))"""
SELECT = """(element, [first, last]) => {
  const walker = element.ownerDocument.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  const start = nodes.find((node) => node.data.includes(first));
  const end = nodes.slice(nodes.indexOf(start)).find((node) => node.data.includes(last));
  element.ownerDocument.defaultView.focus();
  element.ownerDocument.getSelection()
    .setBaseAndExtent(start, start.data.indexOf(first), end, end.data.indexOf(last) + last.length);
}"""
SENTENCES = ["mild", "clear", "strong"]


def painted(page, layers=SENTENCES):
    return page.evaluate(PAINTED, layers)


def wait_until_painted(page, text):
    page.wait_for_function(f"(text) => ({PAINTED})({SENTENCES}).includes(text)", arg=text)


def select(container, first, last=None):
    container.evaluate(SELECT, [first, last or first])


def card(page):
    return page.get_by_role("dialog", name="Plumbline")


def finished(scope):
    return scope.locator('.explanation[aria-busy="false"]')


def point_at(page, text):
    box = page.get_by_text(text).first.evaluate(
        "(e) => { const r = new Range(); r.selectNodeContents(e); return r.getClientRects()[0].toJSON() }"
    )
    return box["x"] + 12, box["y"] + box["height"] / 2
