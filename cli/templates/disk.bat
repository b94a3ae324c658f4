"%WICK%" disk -o @NAME@.st --auto @IMAGE@
if %errorlevel% neq 0 goto end
