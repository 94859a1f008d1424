"""Tiny backbones, and a rumor model really trained on them, for testing logic."""

import random
from itertools import chain

import torch
import transformers

from engine.backbones.pinned import Backbone
from engine.cases import Post, PostExample
from engine.entities.records import Entity
from engine.graph.graph import open_graph
from engine.khicl.settings import Recipe
from tests.desks import picture

WORDS = {
    "rumor": ["reportedly", "unconfirmed", "gunman", "witnesses", "breaking", "claims"],
    "non-rumor": ["thanks", "tribute", "beautiful", "together", "proud", "welcome"],
}
THINGS = ["shark", "fish", "ocean", "street", "police", "car", "fire", "smoke"]
NEW_WORDS = {"rumor": ["whisper", "gossip", "hearsay"], "non-rumor": ["garden", "morning", "dinner"]}


def backbones(folder):
    torch.manual_seed(0)
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *THINGS,
        *chain(*WORDS.values(), *NEW_WORDS.values()),
    ]
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    transformers.BertTokenizer({word: at for at, word in enumerate(words)}).save_pretrained(folder / "bert")
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **shape)).save_pretrained(
        folder / "bert"
    )
    vision = transformers.SiglipVisionConfig(patch_size=16, **shape)
    transformers.SiglipVisionModel(vision).save_pretrained(folder / "siglip")
    return Recipe(epochs=3, batch=8, text_c=4, per_group=None).changed(
        text_backbone=Backbone(name=str(folder / "bert"), commit=None, layer=2),
        text_width=32,
        image_backbone=Backbone(name=str(folder / "siglip"), commit=None),
        image_width=32,
        width=16,
        atoms=10,
    )


def entity(name, source="text"):
    return Entity.of(open_graph().likeliest(name), name, source)


def post(seed, label="rumor", words=WORDS, pictures=3):
    """With entities given, so that no real model is needed. Half have one of a few pictures."""
    rng = random.Random(seed)
    named = rng.sample(THINGS, rng.randint(0, 4))
    image = picture(rng.randrange(pictures)) if pictures and rng.random() < 0.5 else None
    shown = rng.sample(THINGS, rng.randint(0, 3)) if image else []
    text = " ".join([*rng.choices(words[label], k=rng.randint(4, 9)), *named])
    return Post(text, image, (*map(entity, named), *(entity(name, "object") for name in shown)))


def examples(count, start=0, **options):
    labels = ["rumor", "non-rumor"]
    return [
        PostExample(post(seed, labels[seed % 2], **options), labels[seed % 2], group=str(seed))
        for seed in range(start, start + count)
    ]
