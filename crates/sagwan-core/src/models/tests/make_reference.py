"""Writes reference.jsonl beside this file: what sentence-transformers makes of our sentences.

pip install sentence-transformers && python make_reference.py
"""

import json
import os
import unicodedata
from pathlib import Path

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

from sentence_transformers import CrossEncoder, SentenceTransformer  # type: ignore[import-not-found]

MOST_TOKENS = 256
EMBEDDERS = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
)
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
REQUEST = "Where do I get my coffee?"
SENTENCES = (
    "",
    "Order me a small latte.",
    "I get my coffee at Café Öland, on the corner; it's OPEN from 7:30!",
    "지난주 월요일에 주간 회의를 오후 3시로 옮겼어요 ㅋㅋㅋ",
    unicodedata.normalize("NFD", "땅콩 알레르기가 있어요"),
    "error[E0382]: borrow of moved value `user_id` at src/auth/tokenStore.rs:41",
    "東京で寿司を食べた。Ｆｕｌｌ　ｗｉｄｔｈ ① ﬁ İstanbul ΟΔΟΣ สวัสดี مرحبا",
    "tabs\tand\r\nlines\u00a0zero\u200bwidth\u0000 \ufffd a▁b 👩‍👩‍👧 𓀀𓀁 " + "x" * 101,
    "The train was late again, so we walked along the river and talked about the move. " * 20,
)


def main() -> None:
    lines: list[dict[str, object]] = []
    for name in EMBEDDERS:
        model = SentenceTransformer(name, device="cpu")
        model.max_seq_length = MOST_TOKENS
        for text in SENTENCES:
            ids = model.tokenizer(text, truncation=True, max_length=MOST_TOKENS)["input_ids"]
            vector = model.encode(text, normalize_embeddings=True)
            thousandths = [round(float(value) * 1000) for value in vector]
            lines.append({"model": name, "text": text, "ids": ids, "thousandths": thousandths})
    reranker = CrossEncoder(RERANKER, device="cpu", max_length=MOST_TOKENS)
    for text in SENTENCES[1:]:
        logit = round(float(reranker.predict([(REQUEST, text)])[0]), 3)
        lines.append({"model": RERANKER, "request": REQUEST, "text": text, "logit": logit})
    rows = (json.dumps(line, ensure_ascii=False, separators=(",", ":")) + "\n" for line in lines)
    Path(__file__).with_name("reference.jsonl").write_text("".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
