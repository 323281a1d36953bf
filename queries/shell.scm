; Places where a shell script can hold Python code. Which of them does is
; decided from the words of @command that come before it.

; python -c '...', or a nested command line such as sh -c "python -c '...'".
((command argument: (_) @text) @command
 (#match? @text "[Pp]ickle|dill"))

; python - <<EOF, or cat >run.py <<EOF
((redirected_statement (heredoc_redirect (heredoc_body) @heredoc)) @command
 (#match? @heredoc "[Pp]ickle|dill"))

; code='...', for a later python -c "$code"
((variable_assignment value: (_) @variable)
 (#match? @variable "[Pp]ickle|dill"))
