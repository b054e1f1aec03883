import os

import streamlit as st
from openai import OpenAI

st.html(os.environ["TTFT_SNIPPET"], unsafe_allow_javascript=True)
st.title("Ask anything")

client = OpenAI(base_url=os.environ["MODEL_URL"], api_key="unused")
messages = st.session_state.setdefault("messages", [])
suggestion = st.pills("Try asking", ["Why do leaves turn?", "What is a comet?"]) if not messages else None

for message in messages:
    with st.chat_message(message["role"]):
        st.markdown(message["content"])

if prompt := st.chat_input("Your message", submit_mode="stop") or suggestion:
    messages.append({"role": "user", "content": prompt})
    with st.chat_message("user"):
        st.markdown(prompt)
    with st.chat_message("assistant"):
        stream = client.chat.completions.create(model=os.environ["MODEL_NAME"], messages=messages, stream=True)
        reply = st.write_stream(stream)
    messages.append({"role": "assistant", "content": reply})
