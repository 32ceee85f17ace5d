"""Making extracted text easy to read."""

_WRAPS = 100


def spaced(text: str) -> str:
    """With a blank line after each paragraph that will wrap. Lists and tables stay close."""
    lines = text.split("\n")
    return "\n".join(
        f"{line}\n" if len(line) > _WRAPS and following and "\t" not in line else line
        for line, following in zip(lines, [*lines[1:], ""], strict=True)
    )
