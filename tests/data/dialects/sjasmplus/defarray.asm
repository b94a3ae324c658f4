 defarray t 5,6
 defarray+ t 7
 dup t[#],i
 db t[2-i]
 edup
