"""Training the judge. Its score is fitted on held-out books, with a U-Net and verdicts that never saw them."""

from manuscripts.analysis.analyser import Analyser
from manuscripts.analysis.judge import Judge
from manuscripts.analysis.judge_head import JudgeHead, JudgeSettings
from manuscripts.analysis.model_files import JUDGE
from manuscripts.domain.errors import FrontispieceError
from manuscripts.domain.limits import WORKING_QUALITY, WORKING_SIDE
from manuscripts.imaging.decoding import decode
from manuscripts.imaging.encoding import to_jpeg
from manuscripts.lab.training.corpus import Corpus, Entry, folds_of
from manuscripts.lab.training.judging.heads import embedded_examples, fit_types, fit_verdicts
from manuscripts.lab.training.judging.score import Trial, fit_appeal, fit_score
from manuscripts.lab.training.judging.titles import fit_titles
from manuscripts.lab.training.labels import labelled_image
from manuscripts.lab.training.pages import FOLDS, PageTraining
from saliency.siglip import TextTower
from saliency.trunk_file import SIGLIP
from saliency.weights_file import load_network, save_network

PAGES_AT_ONCE = 16


def _trials(analyser: Analyser, judge: Judge, entries: list[Entry]) -> list[Trial]:
    trials = []
    for start in range(0, len(entries), PAGES_AT_ONCE):
        some = entries[start : start + PAGES_AT_ONCE]
        # As ingest sees them: by way of the stored working image.
        images = [decode(to_jpeg(labelled_image(entry.path), WORKING_QUALITY), WORKING_SIDE) for entry in some]
        for entry, image, (analysis, _) in zip(some, images, analyser.analyse(images), strict=True):
            trials += [
                Trial(entry, candidate) for candidate in ([] if analysis.judged else judge.candidates(image, analysis))
            ]
    return trials


def train_judge(training: PageTraining) -> None:
    plan, report, entries = training.plan, training.report, training.entries
    if not any(entry.pictures for entry in training.held_out):
        raise FrontispieceError("The judge needs pictures from at least three books, so that some can be held out.")
    head, families = JudgeHead(JudgeSettings()).requires_grad_(False), folds_of(entries, FOLDS)
    judge, corpus = Judge(training.start, training.device, head), Corpus(training.entries, plan.details, plan.diagrams)
    examples = embedded_examples(judge, corpus, plan.judge_examples, plan.seed, training.work / "judge", report)
    held_out = set(training.held_out)
    head.to_verdict = fit_verdicts([one for one in examples if one.entry not in held_out], families)
    before = load_network(training.start.judge, JudgeHead, JudgeSettings)
    head.to_appeal = fit_appeal(entries) or before.to_appeal
    head.to_title = fit_titles(judge, entries, plan.judge_examples // 6, plan.seed, report) or before.to_title
    fit_score(head, _trials(Analyser(training.first), judge, training.held_out), report)
    head.to_verdict = fit_verdicts(examples, families)
    head.to_type = fit_types(examples, families, TextTower(training.start.folder_of(SIGLIP)))
    save_network(head, head.settings, training.work / "final" / f"{JUDGE}.safetensors")
