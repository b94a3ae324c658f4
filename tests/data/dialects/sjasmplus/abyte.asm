 abyte 1 "ab",2
 abytec 1 "ab"
 abytez 1 5
