"""Training the judge. Its score is fitted on held-out books, with a U-Net and verdicts that never saw them."""

from manuscripts.analysis.analyser import Analyser
from manuscripts.analysis.judge import Judge
from manuscripts.analysis.judge_head import load_head, save_head
from manuscripts.analysis.model_files import JUDGE
from manuscripts.analysis.networks.loading import Networks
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
from saliency.runtimes.interface import CORES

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
    head, families = load_head(training.start.judge), folds_of(entries, FOLDS)
    judge, corpus = Judge(Networks(training.start, CORES), head), Corpus(training.entries, plan.details, plan.diagrams)
    examples = embedded_examples(judge, corpus, plan.judge_examples, plan.seed, training.work / "judge", report)
    held_out = set(training.held_out)
    head.to_verdict = fit_verdicts([one for one in examples if one.entry not in held_out], families)
    head.to_appeal = fit_appeal(entries) or head.to_appeal
    head.to_title = fit_titles(judge, entries, plan.judge_examples // 6, plan.seed, report) or head.to_title
    fit_score(head, _trials(Analyser(training.first), judge, training.held_out), report)
    head.to_verdict = fit_verdicts(examples, families)
    head.to_type = fit_types(examples, families, training.start)
    save_head(head, training.work / "final" / f"{JUDGE}.safetensors")
