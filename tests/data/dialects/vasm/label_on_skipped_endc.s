 ifne 0
x endc
x dc.w 1
