"""Any format that anydoc reads, through its document model."""

from collections.abc import Iterable, Iterator

import anydoc


def text_of(data: bytes) -> str:
    document = anydoc.to_document(data)
    notes = [block for note in document.notes for block in note.blocks]
    return "\n".join(_paragraphs([*document.blocks, *notes]))


def _paragraphs(blocks: Iterable[anydoc.Block]) -> Iterator[str]:
    for block in blocks:
        if (content := block.content) is not None:
            yield _inline(content)
        elif listing := block.list:
            for item in listing.items:
                yield from _paragraphs(item.blocks)
        elif table := block.table:
            for row in table.grid:
                cells = (slot.cell.blocks if slot.cell else () for slot in row)
                yield "\t".join(" ".join(_paragraphs(cell)) for cell in cells)
        elif text := block.text:
            yield text
        else:
            yield from _paragraphs(block.blocks or ())


def _inline(content: Iterable[anydoc.Inline]) -> str:
    return "".join(
        part.text or ("\n" if part.kind == "line_break" else _inline(part.content or ()))
        for part in content
    )
