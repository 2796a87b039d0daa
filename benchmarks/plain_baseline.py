"""What one could put together in an hour: BM25 over 60-word windows, rerank 20, NLI on the best 5, take the maximum.

    python benchmarks/plain_baseline.py PACK [--limit N]

It uses longcheck's pretrained encoders as they come, in float32.
"""

import argparse
import gzip
import json
import re
import time
from pathlib import Path

import tantivy
from sentence_transformers import CrossEncoder

from longcheck.lab.figures import macro_f1
from longcheck.lab.labelled import LabelledClaim, read_labelled
from longcheck.models.hub import model_folder
from longcheck.settings import Settings

WINDOW, RERANKED, READ, LONGEST_PAIR, SHOWN = 60, 20, 5, 192, 0.7


def indexed(pages: Path) -> tantivy.Index:
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("text", stored=True, tokenizer_name="en_stem")
    index = tantivy.Index(schema.build())
    writer = index.writer(num_threads=1)
    with gzip.open(pages, "rt", encoding="utf-8") as lines:
        for page in map(json.loads, lines):
            words = page["text"].split()
            for start in range(0, max(1, len(words) - WINDOW // 2), WINDOW // 2):
                writer.add_document(
                    tantivy.Document(text=f"{page['title']}. {' '.join(words[start : start + WINDOW])}")
                )
    writer.commit()
    index.reload()
    return index


def stances(claim: str, index: tantivy.Index, reranker: CrossEncoder, nli: CrossEncoder) -> tuple[float, float]:
    """The strongest entailment, and the strongest contradiction."""
    searcher, query = index.searcher(), index.parse_query(" ".join(re.findall(r"\w+", claim.lower())), ["text"])
    found = [searcher.doc(address)["text"][0] for _, address in searcher.search(query, RERANKED).hits]
    best = [found[each["corpus_id"]] for each in reranker.rank(claim, found, top_k=READ)]
    entailed, _, contradicted = nli.predict([(text, claim) for text in best], apply_softmax=True).max(0).tolist()
    return entailed, contradicted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pack", type=Path)
    parser.add_argument("--limit", type=int)
    given, settings = parser.parse_args(), Settings()
    index, claims = indexed(given.pack / "pages.jsonl.gz"), read_labelled(given.pack, LabelledClaim)[: given.limit]
    models = [
        CrossEncoder(
            str(model_folder(name, offline=False, notify=print)), max_length=LONGEST_PAIR, device="cpu"
        ).float()
        for name in (settings.rerank_model, settings.nli_model)
    ]
    started = time.perf_counter()
    found = [stances(each.claim, index, *models) for each in claims]
    labels = [each.label for each in claims]
    figures = {
        "seconds_per_claim": (time.perf_counter() - started) / len(claims),
        "macro_f1": macro_f1(labels, [entailed > min(0.5, contradicted) for entailed, contradicted in found]),
    }
    for label in (True, False):
        shown = [entailed > SHOWN for (entailed, _), each in zip(found, labels, strict=True) if each is label]
        figures[f"{label}_shown_supported".lower()] = sum(shown) / max(1, len(shown))
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
