import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from plainwhy.llm.base import LLMRequest, Message, WriterError
from plainwhy.llm.local import device
from plainwhy.llm.local.writer import LocalWriter
from tests.credit import SMALL_LLM

MODEL = SMALL_LLM.removeprefix("local:")


def build_request(question, max_tokens=14):
    messages = (Message(role="system", content="Answer in a few words."), Message(role="user", content=question))
    return LLMRequest(messages=messages, max_tokens=max_tokens)


def test_shared_prefix_batch_matches_unbatched_generation(monkeypatch):
    # In 16-bit precision, padding can change the argmax of nearly equal logits.
    monkeypatch.setattr(device, "select_dtype", lambda: torch.float32)
    questions = [
        "What is the capital of France?",
        "Name a fruit.",
        "Tell me all that you know about the sea and its tides.",
    ]
    requests = [*map(build_request, questions), build_request("Count to fifty.", 3)]
    replies = dict(LocalWriter(MODEL, batch_size=3).write(requests))

    tokenizer, model = (
        AutoTokenizer.from_pretrained(MODEL),
        AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32),
    )
    for index, request in enumerate(requests):
        chat = tokenizer.apply_chat_template(
            request.model_dump()["messages"], add_generation_prompt=True, return_tensors="pt"
        )
        generated_ids = model.generate(**chat, max_new_tokens=request.max_tokens, do_sample=False)[
            0, chat["input_ids"].shape[1] :
        ]
        assert replies[index].text == tokenizer.decode(generated_ids, skip_special_tokens=True).strip()
    assert (replies[0].failure, replies[3].failure) == (None, "truncated")


def test_directory_without_model_raises(tmp_path):
    with pytest.raises(WriterError, match="does not load as a language model"):
        list(LocalWriter(str(tmp_path)).write([build_request("Hello?")]))


@pytest.mark.parametrize(
    ("capabilities", "expected_dtype"),
    [
        ({"cpu_name": "AMD EPYC", "avx512_bf16": True}, torch.bfloat16),
        ({"cpu_name": "AMD EPYC", "avx512_bf16": False}, torch.float32),
        ({"cpu_name": "Intel Xeon", "avx512_bf16": True, "amx_bf16": True}, torch.bfloat16),
        ({"cpu_name": "Intel Xeon", "avx512_bf16": True, "amx_bf16": False}, torch.float32),
        ({"cpu_name": "Neoverse"}, torch.float32),
    ],
)
def test_bfloat16_is_selected_only_on_accelerated_cpus(monkeypatch, capabilities, expected_dtype):
    monkeypatch.setattr(device, "select_device", lambda: torch.device("cpu"))
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    assert device.select_dtype() == expected_dtype
