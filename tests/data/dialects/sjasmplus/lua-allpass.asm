 lua allpass
 for i=1,2 do _pc('db '..i) end
 if _c('x')==4 then sj.add_word(3) else sj.add_word(0) end
 endlua
x
