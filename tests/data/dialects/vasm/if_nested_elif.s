 iflt 1
 ifne 1
 bad
 else
 bad
 endc
 elif 0
 bad
 elif 1
 dc.w 1
 else
 bad
 endc
