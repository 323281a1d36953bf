# Origins that a name suggests only for one use of it: the method __eval__ stands for
# being given to eval, and __contains__ for being searched for a marker.

hints:
  - name: "{response, reply, completion, answer, prediction, generation, rsp}{, s, _text, _str, _content},
      {model, lm, gpt}_{output, result}{, s, _text}, {action, tool}_input, {function, func}_{call, args, arguments},
      function_call_{str, string}, arguments"
    method: __eval__
    origin: llm-output
    what: a model's reply
  - name: "output, outputs, logs, {log, output}_{text, content, lines}"
    method: __contains__
    origin: tool-result
    what: a tool's output
  - name: "{model, llm, lm, agent}_output{, s}"
    method: __contains__
    origin: llm-output
    what: a model's reply
