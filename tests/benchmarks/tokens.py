"""How the token estimate compares with Mistral's Tekken vocabulary. Needs `mistral-common`.

uv run --no-sync --with mistral-common python -m tests.benchmarks.tokens
"""

import gettext
import json
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import mean

import mistral_common
from mistral_common.tokens.tokenizers.tekken import Tekkenizer

from muniment.app.packets.tokens import count_tokens
from tests.bench import DATA

PASSAGE_BYTES = 2_000


def passages(lines: Iterable[str]) -> Iterator[str]:
    passage = ""
    for line in lines:
        passage += line + "\n"
        if len(passage.encode()) > PASSAGE_BYTES:
            yield passage
            passage = ""


def lines_of(files: Iterable[Path]) -> Iterator[str]:
    for file in sorted(files):
        yield from file.read_text(encoding="utf-8", errors="ignore").splitlines()[:400]


def translations(language: str) -> Iterator[str]:
    for name in ("apt", "bash", "coreutils"):
        corpus_cache = gettext.translation(name, "/usr/share/locale", [language], fallback=True)
        yield from (text for key, text in getattr(corpus_cache, "_catalog", {}).items() if key)


def corpora() -> dict[str, Iterable[str]]:
    conversations = json.loads((DATA / "locomo-3.json").read_text())
    sessions = [turns for each in conversations for turns in each["conversation"].values() if isinstance(turns, list)]
    library = Path(sysconfig.get_path("stdlib"))
    return {
        "English, technical": [json.loads(line)["content"] for line in (DATA / "peps.jsonl").read_text().splitlines()],
        "English, dialogue": [turn["text"] for turns in sessions for turn in turns],
        "Python": lines_of([*library.glob("asyncio/*.py"), *library.glob("email/*.py")]),
        "JSON": lines_of(DATA.glob("*/*.jsonl")),
        "Chinese": [*translations("zh_CN"), *translations("zh_TW")],
        "Japanese": translations("ja"),
        "Korean": translations("ko"),
        "German": translations("de"),
    }


def main() -> None:
    real = Tekkenizer.from_file(max(Path(mistral_common.__file__).parent.glob("data/tekken*")))
    print(f"{'Estimate / real':20} passages  least   mean   most")
    for name, lines in corpora().items():
        ratios = [count_tokens(each) / len(real.encode(each, bos=False, eos=False)) for each in passages(lines)]
        if ratios:
            print(f"{name:20} {len(ratios):8} {min(ratios):6.2f} {mean(ratios):6.2f} {max(ratios):6.2f}")


if __name__ == "__main__":
    main()
