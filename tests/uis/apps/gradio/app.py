import os

import gradio as gr
from openai import OpenAI

client = OpenAI(base_url=os.environ["MODEL_URL"], api_key="unused")


def respond(message, history):
    messages = [{"role": past["role"], "content": past["content"][0]["text"]} for past in history]
    messages.append({"role": "user", "content": message})
    stream = client.chat.completions.create(model=os.environ["MODEL_NAME"], messages=messages, stream=True)
    reply = ""
    for chunk in stream:
        if chunk.choices and chunk.choices[0].delta.content:
            reply += chunk.choices[0].delta.content
            yield reply


demo = gr.ChatInterface(respond, title="Ask anything", examples=["Why do leaves turn?", "What is a comet?"])
demo.launch(head=os.environ["TTFT_SNIPPET"], server_name="127.0.0.1", server_port=int(os.environ["PORT"]))
