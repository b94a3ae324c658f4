@echo off
rem "build" builds @IMAGE@, and "build test" also runs the tests. WICK is the path of wick.exe, if that is not on PATH.
setlocal
if "%~1"=="" goto build
if /i "%~1"=="test" goto build
echo usage: build [test] 1>&2
exit /b 2

:build
if not defined WICK set "WICK=wick"
pushd "%~dp0"

"%WICK%" asm @SOURCE@ --machine @MACHINE@ -o @IMAGE@ --sym @NAME@.sym
if %errorlevel% neq 0 goto end
@DISK_COMMANDS@if /i "%~1"=="test" "%WICK%" test

:end
set "exit_status=%errorlevel%"
popd
exit /b %exit_status%
