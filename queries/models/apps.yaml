# Frameworks for browser and chat front ends.
packages: gradio, streamlit, chainlit, dash, nicegui

sources:
  - registered-by: gradio.**.{click, change, submit, upload, input, select, blur, release, like, then, success, load, tick},
      gradio.{Interface, ChatInterface}
    handler: arg(0, fn)
    inputs: arg(1, inputs)
    skip: Progress, State # a State never leaves the server
    origin: network
    what: &gradio a value sent by the browser to a Gradio app
    endpoint: true
  - registered-by: gradio.on
    handler: arg(1, fn)
    inputs: arg(2, inputs)
    skip: Progress, State
    origin: network
    what: *gradio
    endpoint: true
  - call: streamlit.**.{file_uploader, camera_input, audio_input}, chainlit.AskFileMessage.send
    origin: network
    what: an uploaded file
    yields: stream
  - call: streamlit.**.{text_input, text_area, chat_input, experimental_get_query_params}, chainlit.AskUserMessage.send
    origin: network
    what: &typed text sent by the browser
  - attribute: streamlit.{query_params, context.{cookies, headers}}
    origin: network
    what: *typed
  - registered-by: chainlit.{on_message, action_callback}, dash.{, Dash.}callback
    origin: network
    what: a value sent by the browser
    endpoint: true
  - registered-by: nicegui.ui.upload
    handler: arg(on_upload)
    origin: network
    what: an uploaded file

passes:
  - call: streamlit.**.{selectbox, radio}
    kind: keeps
    from: arg(1, options)<*>
