"""This view shows the lines of the repository that a proposal cites, and whether its quotation is really there."""

from PySide6.QtWidgets import QFrame

from muniment.models.files.tracking import Citation
from muniment.ui.theme import Tone
from muniment.ui.widgets.layout import column, styled
from muniment.ui.widgets.text import Prose
from muniment.ui.words import tr

_VERDICTS = {
    True: (tr("Its quotation is in {path}."), Tone.GOOD),
    False: (tr("Its quotation is not in {path}."), Tone.DANGER),
    None: (tr("It cites {path}, and quotes nothing."), Tone.PLAIN),
}


class CitationView(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.verdict, self.lines = Prose(role="strong"), Prose(role="code")
        self.setLayout(column(self.verdict, self.lines, spacing=6, margins=(14, 12, 14, 12)))
        styled(self, role="banner").hide()

    def display(self, citation: Citation | None) -> None:
        self.setVisible(citation is not None)
        if citation:
            missing = tr("It cites {path}, which is not in the repository."), Tone.WARNING
            sentence, tone = _VERDICTS[citation.quoted] if citation.exists else missing
            styled(self, tone=tone.value)
            self.verdict.setText(sentence.format(path=citation.path))
            numbered = enumerate(citation.lines, citation.first_line)
            self.lines.setText("\n".join(f"{number:>4}  {line}" for number, line in numbered))
            self.lines.setVisible(bool(citation.lines))
