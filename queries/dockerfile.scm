; The exec form of RUN, CMD and ENTRYPOINT. The shell form is read as shell.
((json_string_array (json_string) @text) @command
 (#match? @text "[Pp]ickle|dill"))
