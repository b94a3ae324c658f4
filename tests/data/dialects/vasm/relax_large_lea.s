 lea 40000(a0),a0
 lea 40000(a0),a1
